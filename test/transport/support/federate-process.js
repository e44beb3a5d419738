// usage: node federate-process.js ADDRESS OPTIONS_JSON [block]
// With "block", its event loop stands still until a byte comes on its input. It ends on hearing the number 0.
import { readSync } from "node:fs";
import { connect } from "../../../dist/internals.js";
import { Ear } from "./relay.js";

const [address, options, block] = process.argv.slice(2);
const ear = new Ear(await connect(address, JSON.parse(options)));
void ear.loss().then((reason) => console.log(`lost: ${reason}`));
await ear.roundTrip();
console.log("connected");
if (block) readSync(0, Buffer.alloc(1));
void ear
  .until(() => ear.numbers.includes(0))
  .then(() => {
    console.log(`heard ${JSON.stringify(ear.numbers.filter(Boolean))}`);
    return ear.link.close();
  });
