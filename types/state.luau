--!strict
-- The types of the `state` module, for Luau's analyser and editors. It is never run: give it the
-- alias "state" in .luaurc, and require("@state") is checked against it.

export type Ticks = { ticks: number | string }
export type Time = number | Ticks
export type FormulaTime = Time | string
export type Values = { number | boolean | Machine }
export type Trigger = { events: { string }?, after: FormulaTime?, every: FormulaTime?, held: string? }
export type Integer = { integer: number }
export type Snapshot = { __snapshot: never }

export type Position = { x: number, y: number, z: number }
-- A list has two or three numbers, and z is 0 where it is left out.
export type Point = { number } | { x: number?, y: number?, z: number? } | vector
-- In a definition, text in place of a number is an expression over the chart's variables.
export type Formula = number | string
export type FormulaPoint =
  { Formula } | { number } | { string } | { x: Formula?, y: Formula?, z: Formula? } | Position | vector

export type Status =
  "ok" | "deferred" | "same_state" | "conflict" | "exit_locked" | "exit_guard" | "enter_guard"
  | "shutting_down" | "action_busy" | "unhandled" | "empty" | "full"
export type Gate = "exit" | "enter"
export type QueuePhase = "before_update" | "after_update" | "manual"
export type Curve =
  "linear" | "sine" | "quad" | "cubic" | "quart" | "quint" | "expo" | "circ" | "back" | "elastic"
  | "bounce"

export type Request = { force: boolean?, reenter: boolean?, payload: any, lifetime: Time?, values: Values? }
export type Shape = { radius: number?, size: Point?, offset: Point?, passive: boolean?, swept: boolean? }
export type Window = { name: string, clip: string, from: number?, to: number? }

-- Where one item or a list may stand, the type is also its own list, and so requires no field. The
-- analyser cannot match a list against a union of two tables.
export type Box = {
  name: string?,
  radius: number?,
  joint: string?,
  offset: Point?,
  end_joint: string?,
  end_offset: Point?,
  during: string?,
  against: (string | { string })?,
  off: boolean?,
  [number]: Box,
}

export type Boxes = "off" | Box
export type Spot = { x: number, y: number, z: number }
export type LiveBox = { kind: "hitbox" | "hurtbox", name: string, radius: number, from: Spot, to: Spot }

export type Play = {
  clip: string?,
  mode: ("once" | "hold" | "loop")?,
  layer: string?,
  fade: Formula?,
  fade_out: Formula?,
  inertial: boolean?,
  rate: Formula?,
  rate_each_tick: boolean?,
  start: Formula?,
  to: Formula?,
  yoyo: boolean?,
  whole_travel: boolean?,
  priority: number?,
  uninterruptible: boolean?,
  x: string?,
  y: string?,
  weight: string?,
  chained: boolean?,
  detached: boolean?,
  [number]: string | Play,
}

export type Gait = {
  idle: string?,
  walk: string?,
  run: string?,
  speed: string?,
  share_phase: boolean?,
  walk_clip_speed: number?,
  run_clip_speed: number?,
}

export type Tween = {
  value: string?,
  to: Formula?,
  seconds: Formula?,
  delay: Formula?,
  curve: Curve?,
  ease: ("in_out" | "in" | "out")?,
  relative: boolean?,
  accumulate: boolean?,
  yoyo: boolean?,
  repeats: Formula?,
  forever: boolean?,
  chained: boolean?,
  detached: boolean?,
  [number]: Tween,
}

export type Move = {
  to: FormulaPoint?,
  toward: (Machine | string)?,
  away: (Machine | string | FormulaPoint)?,
  path: { FormulaPoint }?,
  root: boolean?,
  marker: string?,
  speed: Formula?,
  distance: Formula?,
  forever: boolean?,
  level: boolean?,
  face: boolean?,
  turn_speed: Formula?,
  chained: boolean?,
  detached: boolean?,
  [number]: Move,
}

export type Turn = {
  to: Formula?,
  toward: (Machine | string)?,
  speed: Formula?,
  forever: boolean?,
  chained: boolean?,
  detached: boolean?,
  [number]: Turn,
}

export type Knockback = {
  by: FormulaPoint?,
  from: (Machine | string)?,
  distance: Formula?,
  seconds: Formula?,
  chained: boolean?,
  detached: boolean?,
  [number]: Knockback,
}

export type Look = {
  at: (FormulaPoint | Machine | string)?,
  offset: FormulaPoint?,
  joint: string?,
  chain: number?,
  max_yaw: number?,
  max_pitch: number?,
  weight: Formula?,
  fade: Formula?,
  detached: boolean?,
  [number]: Look,
}

export type Reach = {
  joint: string?,
  to: (FormulaPoint | Machine | string)?,
  offset: FormulaPoint?,
  pole: Point?,
  softness: number?,
  weight: Formula?,
  fade: Formula?,
  detached: boolean?,
  [number]: Reach,
}

export type Feet = {
  joints: (string | { string })?,
  max_step: number?,
  weight: Formula?,
  fade: Formula?,
  detached: boolean?,
}

export type Step = {
  play: (string | Play)?,
  move: Move?,
  tween: Tween?,
  turn: Turn?,
  knockback: Knockback?,
}

export type Change = {
  from: string?,
  to: string?,
  cause: "call" | "start" | "stop" | "queue" | "rule" | "push" | "pop" | "back",
  force: boolean,
  payload: any,
  values: { number },
}

export type Event = { name: string, payload: any, other: Machine?, values: { number } }

export type Notice = {
  kind: string,
  machine: Machine?,
  state: string?,
  path: string?,
  text: string?,
  reason: string?,
  tick: number?,
  other: Machine?,
  clip: string?,
  generation: number?,
  hitbox: string?,
  hurtbox: string?,
  point: Spot?,
}

export type Condition = string | (m: Machine, payload: any) -> boolean
export type Guard = { name: string, when: string | (m: Machine, change: Change) -> boolean }
export type Lock = {
  name: string?,
  time: Time?,
  release: (string | Trigger)?,
  [number]: string | Lock,
}

export type Send = {
  event: string?,
  arguments: Formula?,
  to: string?,
  all: boolean?,
  tag: string?,
  within: Formula?,
  after: FormulaTime?,
  [number]: string | Send,
}
export type Summons = {
  chart: string?,
  at: (string | FormulaPoint)?,
  vars: { [string]: Formula }?,
  [number]: string | Summons,
}
export type Choice = { to: string, weight: Formula?, arguments: Formula?, force: boolean? }

export type Transition = {
  from: (string | { string })?,
  to: (string | { string })?,
  when: (Trigger | Condition)?,
  condition: Condition?,
  action: (string | (m: Machine, payload: any) -> ())?,
  priority: number?,
  force: boolean?,
  reenter: boolean?,
  internal: boolean?,
  late: boolean?,
  immediate: boolean?,
  fade: Formula?,
  inertial: boolean?,
  push: boolean?,
  pop: boolean?,
  disabled: boolean?,
  buffer: boolean?,
  buffer_while: string?,
  overall: boolean?,
  arguments: string?,
  values: (string | { string })?,
  cooldown: FormulaTime?,
  freeze: FormulaTime?,
  retag: string?,
  remove: boolean?,
  send: (string | Send)?,
  spawn: (string | Summons)?,
  choose: { string | Choice }?,
  lifetime: Time?,
  payload: any,
  gait: Gait?,
  play: (string | Play)?,
  move: Move?,
  tween: Tween?,
  turn: Turn?,
  knockback: Knockback?,
  hitbox: Boxes?,
  hurtbox: Boxes?,
  look: Look?,
  reach: Reach?,
  feet: Feet?,
  sequence: { Step }?,
}

export type State = {
  name: string,
  enter: (string | (m: Machine, payload: any) -> ())?,
  update: (string | (m: Machine, seconds: number) -> ())?,
  exit: (string | (m: Machine, payload: any) -> ())?,
  event: ((m: Machine, name: string, payload: any, other: Machine?) -> boolean?)?,
  states: { string | State }?,
  transitions: { Transition }?,
  parent: string?,
  initial: boolean?,
  parallel: boolean?,
  final: boolean?,
  remember: ("none" | "shallow" | "deep")?,
  history: ("none" | "shallow" | "deep")?,
  lock: (string | Lock)?,
  always: (string | { string })?,
  exit_guards: { Guard }?,
  enter_guards: { Guard }?,
  values: (string | { string })?,
  cooldown: FormulaTime?,
  freeze: FormulaTime?,
  retag: string?,
  remove: boolean?,
  send: (string | Send)?,
  spawn: (string | Summons)?,
  choose: { string | Choice }?,
  gait: Gait?,
  play: (string | Play)?,
  move: Move?,
  tween: Tween?,
  turn: Turn?,
  knockback: Knockback?,
  hitbox: Boxes?,
  hurtbox: Boxes?,
  look: Look?,
  reach: Reach?,
  feet: Feet?,
  sequence: { Step }?,
}

export type Marker = {
  name: string,
  clip: string,
  time: number?,
  frame: number?,
  frames_per_second: number?,
}

export type BlendPoint = { clip: string, x: number?, y: number?, phase: number?, own_pace: boolean? }
export type BlendSpace = { name: string, points: { BlendPoint } }

export type Layer = {
  name: string,
  joints: (string | { string })?,
  except: (string | { string })?,
  additive: boolean?,
  reference: string?,
  reference_is_rest: boolean?,
  keyed_only: boolean?,
  marker_weight: number?,
}

export type Animator = {
  gait: Gait?,
  walk_speed: number?,
  run_speed: number?,
  hysteresis: number?,
  fade: number?,
  inertial: boolean?,
  marker_weight: number?,
  layers: { Layer }?,
  root_motion: { joint: string, x: boolean?, y: boolean?, z: boolean?, yaw: boolean? }?,
}

-- A file of clips, a clip made from another, a sprite clip, or a stand-in for a model's clip.
export type Clip = {
  name: string?,
  file: string?,
  clip: string?,
  from: number?,
  to: number?,
  mirror: boolean?,
  frames: { number }?,
  frames_per_second: number?,
  length: number?,
}

export type Definition = {
  name: string?,
  vars: { [string]: number | boolean | string | Integer }?,
  shared: { [string]: number | boolean | string | Integer }?,
  constants: { [string]: number | boolean | string }?,
  functions: { [string]: (m: Machine, ...any) -> ...any }?,
  states: { string | State }?,
  transitions: { Transition }?,
  model: string?,
  clips: { Clip }?,
  bones: { { bone: string, joint: string, file: string? } }?,
  markers: { Marker }?,
  windows: { Window }?,
  hitbox: Boxes?,
  hurtbox: Boxes?,
  blend_spaces: { BlendSpace }?,
  animator: Animator?,
  fade: number?,
  tag: string?,
  shape: Shape?,
  position: Point?,
  yaw: number?,
  always: (string | { string })?,
  count: number?,
  extends: (Definition | Chart)?,
  payload_size: number?,
  event_capacity: number?,
  stack_depth: number?,
  recent_states: number?,
}

export type Chart = {
  machine: (self: Chart) -> Machine,
  animator: (self: Chart) -> LoneAnimator,
  name: (self: Chart) -> string,
  states: (self: Chart) -> { string },
  variables: (self: Chart) -> { string },
  add_state: (self: Chart, state: string | State) -> (),
  add_transition: (self: Chart, transition: Transition) -> number,
  enable_transition: (self: Chart, transition: number, enabled: boolean) -> (),
  add_guard: (self: Chart, state: string, gate: Gate, guard: Guard) -> (),
  remove_guard: (self: Chart, state: string, gate: Gate, name: string?) -> (),
  guards: (self: Chart, state: string, gate: Gate) -> { string },
}

-- A lone machine, or a stage's target. A call that changes one answers whether it was accepted,
-- how, and for a blocked change the lock or guard.
export type Machine = {
  vars: { [string]: any },
  data: { [any]: any },
  stage: Stage, -- these two are nil for a lone machine
  id: number,

  start: (self: Machine) -> (boolean, Status, string?),
  stop: (self: Machine) -> (boolean, Status, string?),
  update: (self: Machine, seconds: number) -> (boolean, Status, string?),
  destroy: (self: Machine) -> (),
  exists: (self: Machine) -> boolean,
  chart: (self: Machine) -> Chart?,
  add_state: (self: Machine, state: string | State) -> (),
  add_transition: (self: Machine, transition: Transition) -> number,

  change: (self: Machine, state: string, request: Request?) -> (boolean, Status, string?),
  push: (self: Machine, state: string, request: Request?) -> (boolean, Status, string?),
  pop: (self: Machine, request: Request?) -> (boolean, Status, string?),
  back: (self: Machine, request: Request?) -> (boolean, Status, string?),
  transition: (self: Machine) -> Change?,

  current: (self: Machine) -> string,
  path: (self: Machine) -> string,
  is_active: (self: Machine, state: string) -> boolean,
  active_states: (self: Machine) -> { string },
  time: (self: Machine, state: string?) -> number,
  ticks: (self: Machine) -> number,
  previous: (self: Machine, steps: number?) -> string?,
  was_in: (self: Machine, state: string) -> boolean,
  stack_depth: (self: Machine) -> number,
  time_scale: (self: Machine) -> number,
  set_time_scale: (self: Machine, scale: number) -> (boolean, Status, string?),
  freeze: (self: Machine, time: Time) -> (boolean, Status, string?),
  is_frozen: (self: Machine) -> boolean,
  cooldown: (self: Machine, state: string?) -> number,
  state_value: (self: Machine, state: string?, name: string) -> number,
  is_paused: (self: Machine) -> boolean,
  set_paused: (self: Machine, paused: boolean) -> (boolean, Status, string?),

  lock: (self: Machine, state: string?, lock: string?) -> (boolean, Status, string?),
  unlock: (self: Machine, state: string?, lock: string?) -> (boolean, Status, string?),
  clear_locks: (self: Machine, state: string?) -> (boolean, Status, string?),
  is_locked: (self: Machine, state: string?) -> boolean,
  has_lock: (self: Machine, state: string?, lock: string?) -> boolean,
  locks: (self: Machine, state: string?) -> { string },
  enable_guard: (self: Machine, state: string, gate: Gate, name: string, on: boolean) -> (boolean, Status, string?),

  queue: (self: Machine, state: string, request: Request?) -> (boolean, Status, string?),
  queued: (self: Machine) -> (string?, Request?),
  try_queue: (self: Machine) -> (boolean, Status, string?),
  clear_queue: (self: Machine) -> (boolean, Status, string?),
  queue_phase: (self: Machine) -> QueuePhase,
  set_queue_phase: (self: Machine, phase: QueuePhase) -> (boolean, Status, string?),

  send: (self: Machine, event: string, payload: any, options: SendOptions?) -> (boolean, Status, string?),
  post: (self: Machine, event: string, payload: any, options: PostOptions?) -> (boolean, Status, string?),
  dispatch: (self: Machine, event: string, payload: any) -> (boolean, Status, string?),
  event: (self: Machine) -> Event?,

  random: (self: Machine, low: number?, high: number?) -> number,
  seed: (self: Machine, seed: number) -> (boolean, Status, string?),
  call: (self: Machine, name: string, ...(number | boolean | string | Machine)) -> number,
  observe: (self: Machine, observer: ((notice: Notice) -> ())?) -> (),

  -- Only a lone machine has these.
  save: (self: Machine) -> string,
  load: (self: Machine, save: string) -> (boolean, Status, string?),
  lens: (self: Machine, port: number?) -> (string?, string?),
  trace: (self: Machine, path: string, options: TraceOptions?) -> (boolean, Status, string?),
  flush_trace: (self: Machine) -> (boolean, Status, string?),
  stop_trace: (self: Machine) -> (boolean, Status, string?),
  snapshot: (self: Machine) -> Snapshot,
  restore: (self: Machine, snapshot: Snapshot) -> (boolean, Status, string?),

  -- Only a target has the rest.
  name: (self: Machine) -> string,
  set_traced: (self: Machine, traced: boolean) -> (boolean, Status, string?),
  position: (self: Machine, fraction: number?) -> Position,
  set_position: (self: Machine, position: Point | Position) -> (boolean, Status, string?),
  slide: (self: Machine, position: Point | Position) -> (boolean, Status, string?),
  goal: (self: Machine) -> Position?,
  yaw: (self: Machine, fraction: number?) -> number,
  set_yaw: (self: Machine, yaw: number) -> (boolean, Status, string?),
  distance: (self: Machine, to: Machine | Point | Position) -> number,

  press: (self: Machine, action: string) -> (boolean, Status, string?),
  release: (self: Machine, action: string) -> (boolean, Status, string?),
  set_held: (self: Machine, action: string, held: boolean) -> (boolean, Status, string?),
  is_held: (self: Machine, action: string) -> boolean,

  tag: (self: Machine) -> string,
  set_tag: (self: Machine, tag: string?) -> (boolean, Status, string?),
  during: (self: Machine, window: string) -> boolean,
  boxes: (self: Machine, fraction: number?) -> { LiveBox },
  set_shape: (self: Machine, shape: Shape?) -> (boolean, Status, string?),
  touching: (self: Machine, other: Machine) -> boolean,
  set_contact: (self: Machine, other: Machine, touching: boolean) -> (boolean, Status, string?),

  play: (self: Machine, play: string | Play) -> (boolean, Status, string?),
  tween: (self: Machine, tween: Tween) -> (boolean, Status, string?),
  move: (self: Machine, move: Move) -> (boolean, Status, string?),
  turn: (self: Machine, turn: Turn) -> (boolean, Status, string?),
  knockback: (self: Machine, knockback: Knockback) -> (boolean, Status, string?),
  cancel_play: (self: Machine, layer: string?) -> (boolean, Status, string?),
  cancel_tween: (self: Machine, value: string?) -> (boolean, Status, string?),
  cancel_move: (self: Machine) -> (boolean, Status, string?),
  cancel_turn: (self: Machine) -> (boolean, Status, string?),
  cancel_knockback: (self: Machine) -> (boolean, Status, string?),
  set_speed: (self: Machine, speed: number) -> (boolean, Status, string?),
  set_blend: (self: Machine, x: number, y: number?, layer: string?) -> (boolean, Status, string?),
  set_layer_weight: (self: Machine, layer: string, weight: number) -> (boolean, Status, string?),
  set_rate: (self: Machine, rate: number, layer: string?) -> (boolean, Status, string?),
  seek: (self: Machine, seconds: number, layer: string?) -> (boolean, Status, string?),
  set_fade: (self: Machine, seconds: number, inertial: boolean?) -> (boolean, Status, string?),
  look: (self: Machine, look: Look) -> (boolean, Status, string?),
  reach: (self: Machine, reach: Reach) -> (boolean, Status, string?),
  plant_feet: (self: Machine, feet: Feet?) -> (boolean, Status, string?),
  cancel_ik: (self: Machine, kind: ("look" | "reach" | "feet")?) -> (boolean, Status, string?),
  phase: (self: Machine, layer: string?) -> number,
  joint: (self: Machine, joint: string, fraction: number?) -> Position,
  frame: (self: Machine, layer: string?) -> number?,
  joint_matrix: (self: Machine, joint: string, fraction: number?) -> Matrix,
  pose: (self: Machine, options: Sampling?) -> Pose,
  activity: (self: Machine) -> Activity,
  action: (self: Machine, layer: string?) -> Action?,
  playing: (self: Machine, layer: string?) -> { Playing },
}

export type SendOptions = { other: Machine?, values: Values? }
export type PostOptions = { delay: Time?, other: Machine?, values: Values? }
export type Broadcast = {
  values: Values?,
  other: Machine?,
  tag: string?,
  centre: (Point | Position)?,
  radius: number?,
}
export type Action = { clip: string, generation: number, priority: number, finished: boolean }
export type Activity = "idle" | "walk" | "run" | "action"
export type Playing = { clip: string?, time: number, weight: number }
export type TraceOptions = { ring_ticks: number?, chosen_only: boolean?, poses: number? }
export type Replay = {
  ticks: number,
  cut_short: boolean,
  earlier_version: boolean,
  tick: number?,
  target: Machine?,
}

export type Joint = string | number -- a name, or a number from 1
export type Matrix = { number } -- 16 numbers, row by row
export type Quaternion = { x: number, y: number, z: number, w: number }
export type Transform = { translation: Position, rotation: Quaternion, scale: Position }
export type Edit = {
  read translation: (Point | Position)?,
  read rotation: (Quaternion | { number })?,
  read scale: (Point | Position)?,
}

export type Pose = {
  joints: (self: Pose) -> { { name: string, parent: number? } },
  get: (self: Pose, joint: Joint) -> Transform,
  set: (self: Pose, joint: Joint, transform: Edit) -> (),
  position: (self: Pose, joint: Joint) -> Position,
  matrix: (self: Pose, joint: Joint) -> Matrix,
  skinning: (self: Pose, skin: number?, into: { Matrix }?) -> { Matrix },
  set_matrices: (self: Pose, matrices: { Matrix }) -> (),
  morph_weights: (self: Pose, joint: Joint) -> { number },
}

export type Sampling = {
  fraction: number?,
  into: Pose?,
  ground: ((foot: Position) -> ...any)?, -- gives a height or nil, and perhaps a normal
  seconds: number?,
  position: (Point | Position)?,
  yaw: number?,
  outside: { pose: Pose, weight: number?, mask: { [string]: number }?, fades_out: boolean? }?,
}

export type Warp = { goal: Point | Position, distance: number?, marker: string?, keep_heading: boolean? }
export type AnimationEvent = {
  kind: "marker" | "action_finished" | "action_interrupted" | "action_cancelled",
  text: string?,
  clip: string,
  generation: number,
}

export type LoneAnimator = {
  update: (self: LoneAnimator, seconds: number, speed: number?, warp: Warp?) -> (boolean, Status, string?),
  play: (self: LoneAnimator, play: string | Play) -> (boolean, Status, string?),
  cancel_play: (self: LoneAnimator, layer: string?, options: { fade: number?, inertial: boolean? }?) -> (boolean, Status, string?),
  set_rate: (self: LoneAnimator, rate: number, layer: string?) -> (boolean, Status, string?),
  seek: (self: LoneAnimator, seconds: number, layer: string?) -> (boolean, Status, string?),
  set_layer_weight: (self: LoneAnimator, layer: string, weight: number) -> (boolean, Status, string?),
  set_blend: (self: LoneAnimator, x: number, y: number?, layer: string?) -> (boolean, Status, string?),
  set_gait: (self: LoneAnimator, gait: Gait) -> (boolean, Status, string?),
  look: (self: LoneAnimator, look: Look) -> (boolean, Status, string?),
  reach: (self: LoneAnimator, reach: Reach) -> (boolean, Status, string?),
  plant_feet: (self: LoneAnimator, feet: Feet?) -> (boolean, Status, string?),
  cancel_ik: (self: LoneAnimator, kind: ("look" | "reach" | "feet")?, joint: string?) -> (boolean, Status, string?),
  snapshot: (self: LoneAnimator) -> string,
  restore: (self: LoneAnimator, snapshot: string) -> (boolean, Status, string?),
  events: (self: LoneAnimator) -> { AnimationEvent },
  root_motion: (self: LoneAnimator) -> (Position, number),
  during: (self: LoneAnimator, window: string) -> boolean,
  activity: (self: LoneAnimator) -> Activity,
  action: (self: LoneAnimator, layer: string?) -> Action?,
  playing: (self: LoneAnimator, layer: string?) -> { Playing },
  phase: (self: LoneAnimator, layer: string?) -> number,
  joint: (self: LoneAnimator, joint: string, fraction: number?) -> Position,
  frame: (self: LoneAnimator, layer: string?) -> number?,
  joint_matrix: (self: LoneAnimator, joint: string, fraction: number?) -> Matrix,
  pose: (self: LoneAnimator, options: Sampling?) -> Pose,
}

export type Spawn = {
  name: string?,
  position: (Point | Position)?,
  yaw: number?,
  tag: string?,
  shape: Shape?,
  vars: { [string]: number | boolean | string | Machine }?,
}

export type Stage = {
  tick: (self: Stage, count: number?) -> (boolean, Status, string?),
  pace: (self: Stage, seconds: number) -> (number, number),
  ticks: (self: Stage) -> number,
  lens: (self: Stage, port: number?) -> (string?, string?),
  trace: (self: Stage, path: string, options: TraceOptions?) -> (boolean, Status, string?),
  flush_trace: (self: Stage) -> (boolean, Status, string?),
  stop_trace: (self: Stage) -> (boolean, Status, string?),
  rate: (self: Stage) -> number,
  destroy: (self: Stage) -> (),

  spawn: (self: Stage, chart: Chart?, spawn: Spawn?) -> Machine,
  populate: (self: Stage, chart: Chart) -> (boolean, Status, string?),
  remove: (self: Stage, target: Machine) -> (boolean, Status, string?),
  target: (self: Stage, id: number) -> Machine?,
  find: (self: Stage, name: string) -> Machine?,
  targets: (self: Stage, chart: Chart?) -> { Machine },
  broadcast: (self: Stage, event: string, options: Broadcast?) -> (boolean, Status, string?),
  get_shared: (self: Stage, name: string) -> number,
  set_shared: (self: Stage, name: string, value: number | boolean | Machine) -> (boolean, Status, string?),
  press: (self: Stage, action: string) -> (boolean, Status, string?),
  release: (self: Stage, action: string) -> (boolean, Status, string?),
  observe: (self: Stage, observer: ((notice: Notice) -> ())?) -> (),

  hash: (self: Stage) -> string,
  snapshot: (self: Stage) -> Snapshot,
  restore: (self: Stage, snapshot: Snapshot) -> (boolean, Status, string?),
  add_chart: (self: Stage, chart: Chart) -> (boolean, Status, string?),
  start_recording: (self: Stage, path: string?, attachment: string?) -> (boolean, Status, string?),
  stop_recording: (self: Stage) -> string?,
  replay: (self: Stage, recording: string) -> (boolean, Replay),
  save: (self: Stage, attachment: string?) -> string,
  load: (self: Stage, save: string) -> (boolean, Status, string?),
  reload: (self: Stage, chart: Chart, replacement: Chart) -> (boolean, Status, string?),
}

export type Module = {
  define: (definition: Definition) -> Chart,
  machine: (definition: Definition?) -> Machine,
  stage: (options: { rate: number?, seed: number?, max_catch_up: number? }?) -> Stage,
  animator: (definition: Definition) -> LoneAnimator,
  attachment: (save: string) -> string,
  integer: (value: number) -> Integer,
  ticks: (count: number | string) -> Ticks,

  event: (name: string, ...string) -> Trigger,
  after: (time: FormulaTime) -> Trigger,
  every: (time: FormulaTime) -> Trigger,
  pressed: (...string) -> Trigger,
  released: (...string) -> Trigger,
  held: (action: string) -> Trigger,
  collide: (...string) -> Trigger,
  separate: (...string) -> Trigger,
  marker: (...string) -> Trigger,
  strike: (...string) -> Trigger,
  marker_on: (layer: string?, ...string) -> Trigger,
  done: () -> Trigger,
  lost: () -> Trigger,

  version: string,
  runtime: "Luau" | "Lua 5.4" | "LuaJIT",
}

return ({} :: any) :: Module
