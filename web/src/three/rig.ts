// A rig from what three's loaders give.
import {
  InterpolateDiscrete,
  InterpolateSmooth,
  PropertyBinding,
  type AnimationClip,
  type KeyframeTrack,
  type Object3D,
} from "three";
import { StanceError } from "../error.js";
import type * as c from "../native/api.js";
import type { Rig } from "../rig.js";
import type { Stance } from "../stance.js";
import { isMesh, jointName, objectsOf, wholeSkin } from "./model.js";

const SMOOTH_KEYS_A_SECOND = 120;

const trackKinds: Record<string, c.TrackKind | undefined> = {
  position: "translation",
  quaternion: "rotation",
  scale: "scale",
  morphTargetInfluences: "morph",
};

type Interpolating = { createInterpolant(): { evaluate(time: number): ArrayLike<number> } };

function morphWeights(object: Object3D): number[] {
  return (isMesh(object) && object.morphTargetInfluences) || [];
}

function sampleAt(track: KeyframeTrack, times: number[]): number[] {
  const interpolant = (track as unknown as Interpolating).createInterpolant();
  return times.flatMap((time) => Array.from(interpolant.evaluate(time)));
}

function keysOf(track: KeyframeTrack): c.GivenTrackDesc {
  let [times, values]: ArrayLike<number>[] = [track.times, track.values];
  let interpolation: c.Interpolation = "linear";
  if (
    "isInterpolantFactoryMethodGLTFCubicSpline" in
    (track as never as Interpolating).createInterpolant
  )
    interpolation = "cubic";
  else if (track.getInterpolation() === InterpolateDiscrete) interpolation = "step";
  else if (track.getInterpolation() === InterpolateSmooth) {
    const length = Math.ceil(track.times.at(-1)! * SMOOTH_KEYS_A_SECOND) + 1;
    times = Array.from({ length }, (_, key) => key / SMOOTH_KEYS_A_SECOND);
    values = sampleAt(track, times as number[]);
  }
  const keyCount = times.length;
  return {
    interpolation,
    keyCount,
    times: new Float32Array(times),
    values: new Float32Array(values),
  };
}

/** FBX gives each morph weight a track of its own, and a rig takes one for the whole mesh. */
function joinMorphTracks(object: Object3D, tracks: Map<string, KeyframeTrack>): c.GivenTrackDesc {
  const times = [...new Set([...tracks.values()].flatMap((track) => [...track.times]))];
  times.sort((a, b) => a - b);
  const rest = morphWeights(object);
  const values = new Float32Array(times.flatMap(() => rest));
  for (const [name, track] of tracks) {
    const weight = (isMesh(object) ? object.morphTargetDictionary?.[name] : undefined) ?? +name;
    if (weight < rest.length)
      sampleAt(track, times).forEach((value, key) => (values[key * rest.length + weight] = value));
  }
  return { kind: "morph", keyCount: times.length, times: new Float32Array(times), values };
}

function tracksOf(clip: AnimationClip, objects: Object3D[]): c.GivenTrackDesc[] {
  const tracks: c.GivenTrackDesc[] = [];
  const morphs = new Map<number, Map<string, KeyframeTrack>>();
  for (const track of clip.tracks.filter(({ times }) => times.length > 0)) {
    const path = PropertyBinding.parseTrackName(track.name);
    const name = path.objectName === "bones" ? path.objectIndex : path.nodeName;
    const joint = objects.indexOf(PropertyBinding.findNode(objects[0], name) as Object3D);
    const kind = trackKinds[path.propertyName];
    if (joint < 0 || !kind || (kind === "morph" && morphWeights(objects[joint]).length === 0))
      continue;
    if (path.propertyIndex === undefined) tracks.push({ joint, kind, ...keysOf(track) });
    else if (kind === "morph")
      morphs.set(joint, (morphs.get(joint) ?? new Map()).set(path.propertyIndex, track));
  }
  for (const [joint, each] of morphs)
    tracks.push({ joint, ...joinMorphTracks(objects[joint], each) });
  return tracks;
}

/** A glTF animation's `extras.markers`: a list, or times by name. */
function markersOf({ userData, duration }: AnimationClip): c.GivenMarkerDesc[] {
  type Marker = { name: string; time?: number; frame?: number; fps?: number };
  const given = (userData?.markers ?? []) as Marker[] | Record<string, number | number[]>;
  const markers: Marker[] = Array.isArray(given)
    ? given
    : Object.entries(given).flatMap(([name, times]) =>
        [times].flat().map((time) => ({ name, time })),
      );
  return markers
    .map(({ name, time, frame = 0, fps = 60 }) => ({ name, time: time ?? frame / fps }))
    .filter(({ name, time }) => typeof name === "string" && time >= 0 && time <= duration + 0.005)
    .map(({ name, time }) => ({ name, time: Math.min(time, duration) }));
}

/**
 * Every object under `root` becomes a joint, in the pose that it has now. So scale an FBX in
 * centimetres by 0.01 first. `file` lets an only clip be known by the file's stem.
 */
export function createRig(
  stance: Stance,
  root: Object3D,
  clips: AnimationClip[] = root.animations,
  file?: string,
): Rig {
  const objects = objectsOf(root);
  const { bindings } = wholeSkin(root);
  const rows = bindings.flatMap(({ inverse }) => inverse.clone().transpose().elements.slice(0, 12));
  const joints = bindings.map(({ object }) => objects.indexOf(object));
  const rig = stance.createRig({
    jointCount: objects.length,
    names: objects.map(jointName),
    parents: objects.map((object) => (object === root ? -1 : objects.indexOf(object.parent!))),
    rest: objects.map(({ position, quaternion, scale }) => ({
      translation: position.toArray(),
      rotation: quaternion.toArray(),
      scale: scale.toArray(),
    })),
    morphCounts: objects.map((object) => morphWeights(object).length),
    morphWeights: objects.flatMap(morphWeights),
    skins: joints.length > 0 ? [{ joints, inverseBinds: new Float32Array(rows) }] : [],
  });
  try {
    const names = new Set<string>();
    for (const clip of clips) {
      let name = clip.name || "clip";
      for (let copy = 2; names.has(name); copy++) name = `${clip.name || "clip"}.${copy}`;
      names.add(name);
      const [tracks, markers] = [tracksOf(clip, objects), markersOf(clip)];
      const result = rig.addClip({ name, length: Math.max(clip.duration, 0), tracks, markers });
      if (!result.ok) throw new StanceError(result.status, `clip "${name}": ${result.message}`);
    }
    if (file) rig.setFile(file);
    return rig;
  } catch (error) {
    rig.dispose();
    throw error;
  }
}
