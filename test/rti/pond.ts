const dimensions = "<dimensions><dimension>X</dimension><dimension>Y</dimension></dimensions>";
const travel = (order, transportation = "HLAreliable") =>
  `${dimensions}<transportation>${transportation}</transportation><order>${order}</order>`;
const attribute = (name, ...how) =>
  `<attribute><name>${name}</name><dataType>HLAopaqueData</dataType><sharing>PublishSubscribe</sharing>${travel(...how)}</attribute>`;
const parameter = (name) => `<parameter><name>${name}</name><dataType>HLAopaqueData</dataType></parameter>`;
const dimension = (name) =>
  `<dimension><name>${name}</name><dataType>HLAinteger32BE</dataType><upperBound>1000000</upperBound></dimension>`;

export const module = (file, body) => ({
  file,
  text: `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">${body}</objectModel>`,
});

export const objects = (classes) =>
  `<objects><objectClass><name>HLAobjectRoot</name>${classes}</objectClass></objects>`;
export const objectClass = (name, body) =>
  `<objectClass><name>${name}</name><sharing>PublishSubscribe</sharing>${body}</objectClass>`;
export const ordered = (name) => attribute(name, "TimeStamp");

/** Animal(position, mood, glint), Animal.Fish(fins); Call(volume), Call.Alarm(danger), Note(text), Feed(amount). */
export const pond = module(
  "pond.xml",
  `${objects(
    objectClass(
      "Animal",
      `<directedInteraction><name>Feed</name><sharing>PublishSubscribe</sharing></directedInteraction>
      ${ordered("position")}${attribute("mood", "Receive")}${attribute("glint", "Receive", "HLAbestEffort")}
      ${objectClass("Fish", ordered("fins"))}`,
    ),
  )}
  <interactions><interactionClass><name>HLAinteractionRoot</name>
    <interactionClass><name>Call</name>${travel("TimeStamp")}${parameter("volume")}
      <interactionClass><name>Alarm</name>${travel("TimeStamp")}${parameter("danger")}</interactionClass>
    </interactionClass>
    <interactionClass><name>Note</name>${travel("Receive")}${parameter("text")}</interactionClass>
    <interactionClass><name>Feed</name>${travel("TimeStamp")}${parameter("amount")}</interactionClass>
  </interactionClass></interactions>
  <dimensions>${["X", "Y", "Depth"].map(dimension).join("")}</dimensions>
  <updateRates>
    <updateRate><name>Slow</name><rate>1</rate></updateRate>
    <updateRate><name>Fast</name><rate>10</rate></updateRate>
  </updateRates>`,
);
