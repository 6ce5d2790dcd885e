import * as z from "zod";
import { mediaModel } from "../volcengine/ark";
import { refusal } from "../volcengine/http";
import { Batch } from "./batch";
import { type Call, within } from "./call";

interface ImageTask {
  prompt: string;
  size?: string;
  response_format?: string;
  watermark?: boolean;
  image?: string[];
  sequential_image_generation?: string;
  max_images?: number;
  tools?: object[];
  output_format?: string;
}

interface EditTask {
  origin_image: string;
  prompt: string;
  image_name?: string;
  response_format: string;
  guidance_scale: number;
  watermark: boolean;
  seed: number;
}

const PATH = "/images/generations";

const Image = z.union([
  z.object({ url: z.string().min(1) }),
  z.object({ b64_json: z.base64().min(1) }),
  z.object({ error: z.looseObject({}) }),
]);
const Reply = z.object({ data: z.tuple([Image], Image) });

async function linkTo(image: z.infer<typeof Image>, call: Call): Promise<string> {
  if ("error" in image) throw refusal(image.error);
  if ("url" in image) return image.url;
  const bytes = Buffer.from(image.b64_json, "base64");
  const extension = bytes.toString("latin1", 1, 4) === "PNG" ? "png" : "jpeg";
  return call.saveFile({ extension, mediaType: `image/${extension}`, bytes }, call.signal);
}

function generationBody(model: string, task: ImageTask): object {
  const { prompt, size, response_format, watermark, image = [], sequential_image_generation, max_images } = task;
  const isLimitedSeries = sequential_image_generation === "auto" && max_images;
  return {
    model,
    prompt,
    size,
    response_format,
    watermark,
    image: image.length > 1 ? image : image[0],
    sequential_image_generation,
    sequential_image_generation_options: isLimitedSeries ? { max_images } : undefined,
    tools: image.length > 0 ? undefined : task.tools,
    output_format: task.output_format,
  };
}

export async function imageGenerate(
  input: { tasks: ImageTask[]; timeout: number; model_name?: string },
  whole: Call,
): Promise<object> {
  const call = within(whole, input.timeout * 1000);
  const model = await mediaModel(call, "IMAGE", input.model_name);
  if (model.name.startsWith("doubao-seedream-3-0")) throw new Error(`${model.name} is retired. Use a newer model.`);
  const batch = new Batch(call);
  async function generate(task: ImageTask, name: string): Promise<void> {
    const { data } = await model.request(call, PATH, generationBody(model.name, task), Reply);
    for (const [index, image] of data.entries()) {
      await linkTo(image, call).then(
        (link) => batch.succeed(`${name}_image_${index}`, link),
        (error) => batch.fail(`${name}_image_${index}`, error),
      );
    }
  }
  await Promise.all(
    input.tasks.map((task, index) =>
      generate(task, `task_${index}`).catch((error) => batch.fail(`task_${index}`, error)),
    ),
  );
  return batch.result();
}

export async function imageEdit({ params }: { params: EditTask[] }, call: Call): Promise<object> {
  const model = await mediaModel(call, "EDIT");
  const batch = new Batch(call);
  for (const [index, task] of params.entries()) {
    const { origin_image: image, prompt, response_format, guidance_scale, watermark, seed } = task;
    const name = task.image_name || `generated_image_${index}`;
    const body = { model: model.name, prompt, image, response_format, guidance_scale, watermark, seed };
    try {
      const { data } = await model.request(call, PATH, body, Reply);
      batch.succeed(name, await linkTo(data[0], call));
    } catch (error) {
      batch.fail(name, error);
    }
  }
  return batch.result();
}
