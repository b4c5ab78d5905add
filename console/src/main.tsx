import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/elements.css";
import "./styles/parts.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { linkFollowed } from "./api/credential";
import { queries } from "./api/use-live";
import { App } from "./shell/app";

const root = createRoot(document.getElementById("root")!);
void linkFollowed.then(() =>
  root.render(
    <QueryClientProvider client={queries}>
      <App />
    </QueryClientProvider>,
  ),
);
