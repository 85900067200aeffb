export type { Animator, AnimatorOptions } from "./animator.js";
export type {
  Chart,
  ChartDefinition,
  DefinedChart,
  GameFunction,
  StateDefinition,
} from "./chart.js";
export { StanceError } from "./error.js";
export type { Ground } from "./ground.js";
export type { LoneMachine, Machine } from "./machine.js";
export type { FigureMesh } from "./mesh.js";
export type {
  Diagnostic,
  JointInfo,
  LiveBox,
  Placement,
  ScriptName,
  Shape,
  Status,
  Vec3,
} from "./native/api.js";
export type { Posed, PoseKind } from "./poses.js";
export type { Result } from "./resource.js";
export type { ClipOptions, Rig, RigDefinition } from "./rig.js";
export { ScriptError, type Problem, type Script, type ScriptOptions } from "./script.js";
export type { Snapshot } from "./snapshot.js";
export type { Report, SpawnOptions, Stage, StageOptions } from "./stage.js";
export { createStance, type Stance, type StanceOptions } from "./stance.js";
export type { Target } from "./target.js";
export type { Debugger, DebugOptions, Recording, Trace, TraceOptions } from "./tools.js";
