export { rewindOf } from "../../../src/authoring/simulated-rewind.js";
