// Embeds each file of a folder with Transformers.js, in eight bits: node transformers.mjs FOLDER BATCH_SIZE
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "@huggingface/transformers";

const [folder, batchSize] = process.argv.slice(2);
const texts = readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8"));
const embed = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8" });
while (texts.length > 0) await embed(texts.splice(0, Number(batchSize)), { pooling: "mean", normalize: true });
