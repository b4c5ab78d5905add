import {
  Arg,
  Authorized,
  Ctx,
  Field,
  InputType,
  Mutation,
  ObjectType,
  Query,
  Resolver,
} from "type-graphql";
import type { DefinitionSource } from "../../compiler/compilation.js";
import { Refusal } from "../../values/refusal.js";
import { folderOf } from "../console/folder.js";
import type { Context } from "../context.js";
import { Costly } from "../costly.js";
import { limitExceeded } from "../limit-exceeded.js";
import { Draft } from "../types/draft.js";
import { SourceFile } from "./releases.js";

@ObjectType({ simpleResolvers: true })
class Source {
  @Field(() => String) path!: string;
  @Field(() => String) text!: string;
}

@InputType()
class SourceEdit extends SourceFile {
  @Field(() => String, { description: "What the file held when the editing began." })
  replacing!: string;
}

@Resolver()
export class DraftResolver {
  @Query(() => Boolean, { description: "Whether `dev` deploys this tenant from a folder." })
  developing(@Ctx() context: Context): boolean {
    return folderOf(context) !== undefined;
  }

  @Authorized("read", "deploy")
  @Query(() => [Source], {
    description:
      "Under `dev`, the folder's files. Otherwise the newest release's definitions by file, with none of the scenarios or comments that lay between them.",
  })
  async sources(@Ctx() context: Context): Promise<Source[]> {
    const folder = folderOf(context);
    if (folder) return folder.read();
    const release = await context.store.readRelease(context.access.tenant);
    return filesOf(release?.sources ?? []);
  }

  @Authorized("read", "deploy")
  @Costly("queryRepeats")
  @Query(() => Draft, { description: "Compiles a whole folder, and changes nothing." })
  draft(@Ctx() { limits }: Context, @Arg("files", () => [SourceFile]) files: SourceFile[]): Draft {
    return new Draft(files, limits);
  }

  @Authorized("deploy")
  @Mutation(() => Boolean, {
    description:
      "Under `dev`, rewrites the folder's `.way` files. If one no longer holds its `replacing`, none is written.",
  })
  async saveSources(
    @Ctx() context: Context,
    @Arg("files", () => [SourceEdit]) files: SourceEdit[],
  ): Promise<boolean> {
    const folder = folderOf(context);
    if (!folder) throw new Refusal("FORBIDDEN", "files are saved only under `waybill dev`");
    if (files.some(({ text }) => Buffer.byteLength(text) > context.limits.sourceBytes)) {
      throw limitExceeded(context.limits, "sourceBytes", "bytes in a .way file");
    }
    if (new Set(files.map(({ path }) => path)).size < files.length) {
      throw new Refusal("BAD_USER_INPUT", "files: a path is given twice", ["files"]);
    }
    await folder.save(files);
    return true;
  }

  @Authorized("deploy")
  @Mutation(() => Boolean, { description: "`saveSources`, for one file." })
  saveSource(
    @Ctx() context: Context,
    @Arg("path", () => String) path: string,
    @Arg("text", () => String) text: string,
    @Arg("replacing", () => String) replacing: string,
  ): Promise<boolean> {
    return this.saveSources(context, [{ path, text, replacing }]);
  }
}

function filesOf(sources: readonly DefinitionSource[]): Source[] {
  const files = new Map<string, string>();
  for (const { path, doc, text } of sources.toSorted((a, b) => a.span.start - b.span.start)) {
    const comment = doc === undefined ? "" : `${doc.replaceAll(/^/gm, "/// ")}\n`;
    const earlier = files.has(path) ? `${files.get(path)}\n` : "";
    files.set(path, `${earlier}${comment}${text}\n`);
  }
  return [...files.keys()].sort().map((path) => ({ path, text: files.get(path)! }));
}
