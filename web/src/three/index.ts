export { Character } from "./character.js";
export { Crowd } from "./crowd.js";
export { createFigure } from "./figure.js";
export { createRig } from "./rig.js";
