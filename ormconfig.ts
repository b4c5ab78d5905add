import { createDataSource } from "./src/store/data-source.js";

/** For TypeORM's own command line. `waybill db migrate` also installs the job queue's schema. */
export default createDataSource({ connectionString: process.env["DATABASE_URL"] });
