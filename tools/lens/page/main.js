// The page as Stance's own servers and files give it.

import { start } from "#page/app.js";
import { findTransport } from "#page/transports.js";

await start(findTransport());
