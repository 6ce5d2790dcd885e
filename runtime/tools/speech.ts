import * as z from "zod";
import { speechKey } from "../volcengine/api-keys";
import { parseReply, refusal, requestText } from "../volcengine/http";
import type { Call } from "./call";

const MORE = 0;
const END = 20_000_000;

const Line = z.object({ code: z.number(), message: z.string().nullish(), data: z.base64().nullish() });

export async function textToSpeech({ text }: { text: string }, call: Call): Promise<object> {
  const { TOOL_VESPEECH_URL, TOOL_VESPEECH_APP_ID = "", TOOL_VESPEECH_SPEAKER } = call.settings;
  const request = {
    url: TOOL_VESPEECH_URL || "https://openspeech.bytedance.com/api/v3/tts/unidirectional",
    headers: {
      "x-api-app-id": TOOL_VESPEECH_APP_ID,
      "x-api-key": await speechKey(call),
      "x-api-resource-id": "seed-tts-2.0",
    },
    body: JSON.stringify({
      user: { uid: call.user },
      req_params: {
        text,
        speaker: TOOL_VESPEECH_SPEAKER || "zh_female_vv_uranus_bigtts",
        audio_params: { format: "pcm", bit_rate: 16_000, sample_rate: 24_000, enable_timestamp: true },
        additions: JSON.stringify({ disable_markdown_filter: true, enable_timestamp: true }),
      },
    }),
  };
  const file = { extension: "pcm", mediaType: "audio/pcm", bytes: await requestText(call, request, audioOf) };
  return { saved_audio_path: await call.saveFile(file, call.signal) };
}

function audioOf(reply: string): Buffer {
  const lines = reply
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => parseReply(line, Line));
  const failure = lines.find(({ code }) => code !== MORE && code !== END);
  if (failure) throw refusal(failure);
  if (lines.at(-1)?.code !== END) throw new Error("The service's reply is malformed: it stops before the audio ends.");
  const audio = Buffer.concat(lines.map(({ data }) => Buffer.from(data ?? "", "base64")));
  if (audio.length === 0) throw new Error("The service sent no audio.");
  return audio;
}
