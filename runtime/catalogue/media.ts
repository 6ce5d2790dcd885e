import { type Schema, flag, integer, list, number, object, text, texts } from "./schema";

const responseFormat = text("How the service returns the image.", { enum: ["url", "b64_json"] });
const modelName = text("A model to use instead of the configured one.");
const searchTools = list(
  "Lets the model search the web. Only for a task without media.",
  object({ type: text("The tool.", { enum: ["web_search"] }) }),
  1,
);

const imageTask = object(
  { prompt: text("What to draw.") },
  {
    size: text("1K, 2K, 4K, or pixels such as 2048x2048."),
    response_format: responseFormat,
    watermark: flag("Whether to add a watermark."),
    image: texts("Reference images, as URLs or base64.", 10),
    sequential_image_generation: text("auto draws a series of images.", { enum: ["auto", "disabled"] }),
    max_images: integer("The most images in a series.", { minimum: 1, maximum: 15 }),
    tools: searchTools,
    output_format: text("The file format. Seedream 5 only.", { enum: ["png", "jpeg"] }),
  },
);

export const IMAGE_GENERATE: Schema = object(
  { tasks: list("The images to generate.", imageTask, 10) },
  { timeout: integer("Seconds to wait.", { minimum: 1, default: 600 }), model_name: modelName },
);

const editTask = object(
  { origin_image: text("The image, as a URL or a data URI."), prompt: text("What to change.") },
  {
    image_name: text("A name for the result."),
    response_format: { ...responseFormat, default: "url" },
    guidance_scale: number("How closely to follow the prompt.", { minimum: 1, maximum: 10, default: 2.5 }),
    watermark: flag("Whether to add a watermark.", { default: true }),
    seed: integer("The random seed, or -1 for any.", { default: -1 }),
  },
);

export const IMAGE_EDIT: Schema = object({ params: list("The edits to make.", editTask, 10) });

const videoTask = object(
  { video_name: text("A name for the result."), prompt: text("What to show.") },
  {
    first_frame: text("The URL of the first frame."),
    last_frame: text("The URL of the last frame."),
    reference_images: texts("URLs of reference images.", 4),
    reference_videos: texts("URLs of reference videos.", 3),
    reference_audios: texts("URLs of reference audio.", 3),
    ratio: text("The aspect ratio.", { enum: ["16:9", "9:16", "4:3", "3:4", "1:1", "2:1", "21:9", "adaptive"] }),
    duration: integer("Seconds of video; most models take 2 to 12."),
    resolution: text("The resolution.", { enum: ["480p", "720p", "1080p"] }),
    frames: integer("The number of frames: 25 plus a multiple of 4.", { minimum: 29, maximum: 289 }),
    camera_fixed: flag("Whether the camera stays still."),
    seed: integer("The random seed."),
    watermark: flag("Whether to add a watermark."),
    generate_audio: flag("Whether to add sound."),
    tools: searchTools,
  },
);

export const VIDEO_GENERATE: Schema = object(
  { params: list("The videos to generate.", videoTask, 50) },
  {
    batch_size: integer("How many to work on at a time.", { minimum: 1, default: 10 }),
    max_wait_seconds: integer("Seconds to wait for a batch.", { minimum: 0, default: 1200 }),
    model_name: modelName,
  },
);
