import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { messageOf, redact } from "../errors";
import { type MediaModel, mediaModel } from "../volcengine/ark";
import { refusal } from "../volcengine/http";
import { Batch } from "./batch";
import { type Call, within } from "./call";

interface VideoTask {
  video_name: string;
  prompt: string;
  first_frame?: string;
  last_frame?: string;
  reference_images?: string[];
  reference_videos?: string[];
  reference_audios?: string[];
  [option: string]: unknown;
}

interface VideoInput {
  params: VideoTask[];
  batch_size: number;
  max_wait_seconds: number;
  model_name?: string;
}

const PATH = "/contents/generations/tasks";
const REQUEST_MS = 60_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

const OPTIONS = ["ratio", "duration", "resolution", "frames", "camera_fixed", "seed", "watermark"];

const MEDIA = [
  ["first_frame", "image_url", "first_frame"],
  ["last_frame", "image_url", "last_frame"],
  ["reference_images", "image_url", "reference_image"],
  ["reference_videos", "video_url", "reference_video"],
  ["reference_audios", "audio_url", "reference_audio"],
] as const;

const Created = z.object({ id: z.string().min(1) });
const Progress = z.object({
  status: z.string(),
  content: z.object({ video_url: z.string().optional() }).nullish(),
  error: z.unknown().optional(),
});

function creationBody(model: string, task: VideoTask): object {
  const media = MEDIA.flatMap(([field, type, role]) =>
    [task[field] || []].flat().map((url) => ({ type, [type]: { url }, role })),
  );
  return {
    model,
    content: [{ type: "text", text: task.prompt }, ...media],
    ...Object.fromEntries(OPTIONS.map((option) => [option, task[option]])),
    generate_audio: model.startsWith("doubao-seedance-1-0") ? undefined : task.generate_audio,
    tools: media.length > 0 ? undefined : task.tools,
  };
}

/** Polls until the task has ended or the wait has. A poll that fails is tried again, as the task goes on regardless. */
async function awaitVideo(model: MediaModel, name: string, id: string, wait: Call, batch: Batch): Promise<void> {
  let state = "It was not checked.";
  for (let pause = FIRST_PAUSE_MS; !wait.signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      await sleep(pause, undefined, { signal: wait.signal });
      const path = `${PATH}/${encodeURIComponent(id)}`;
      const { status, content, error } = await model.request(within(wait, REQUEST_MS), path, undefined, Progress);
      if (status === "succeeded" && content?.video_url) return batch.succeed(name, content.video_url);
      if (["succeeded", "failed", "cancelled", "expired"].includes(status)) {
        return batch.fail(name, refusal(error ?? `The task ${id} has no video. Its status is ${status}.`));
      }
      state = `Its status was ${status}.`;
    } catch (error) {
      if (!wait.signal.aborted) state = `Checking it failed. ${redact(messageOf(error), wait.settings)}`;
    }
  }
  batch.leavePending({ video_name: name, task_id: id, message: `${state} Look the task up in Ark by its id.` });
}

export async function videoGenerate(input: VideoInput, call: Call): Promise<object> {
  const model = await mediaModel(call, "VIDEO", input.model_name);
  const batch = new Batch(call);
  async function generate(task: VideoTask): Promise<void> {
    const { id } = await model.request(within(call, REQUEST_MS), PATH, creationBody(model.name, task), Created);
    await awaitVideo(model, task.video_name, id, within(call, input.max_wait_seconds * 1000), batch);
  }
  for (let start = 0; start < input.params.length; start += input.batch_size) {
    const tasks = input.params.slice(start, start + input.batch_size);
    await Promise.all(tasks.map((task) => generate(task).catch((error) => batch.fail(task.video_name, error))));
  }
  return batch.result();
}
