// The Lens's own page, inside the playground's frame.
import { start } from "../../../tools/lens/page/app.js";
import body from "../../../tools/lens/page/body.html?raw";
import { fromHost } from "../../../tools/lens/page/host.js";
import type { LensFrame } from "./lens.js";

import.meta.glob("../../../tools/lens/page/*.css", { eager: true });

document.body.insertAdjacentHTML("afterbegin", body);
await start(fromHost(() => (frameElement as LensFrame | null)?.host));
