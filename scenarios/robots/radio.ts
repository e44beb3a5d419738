import { RadioFederate } from "../../generated/robots/index.js";

/** What the first robot waits for: the end of its pause, or an answer that may never come. */
interface Alarm {
  readonly round: number;
  readonly answered: boolean;
}

/** The first robot reports its position, and the second answers with its own. After a pause the next round begins. */
export default class Radio extends RadioFederate {
  static override readonly timing = "events";

  readonly parameters = this.settings({
    pause: { default: 1, unit: "s", range: [0.01, 60], description: "From an answer to the next report." },
    patience: { default: 10, unit: "s", range: [0.01, 600], description: "How long to wait for an answer." },
    rounds: { default: 0, integer: true, range: [0, 1e9], fixed: true, description: "With 0 they never stop." },
  });

  state = { round: 0, answered: false };

  start(): void {
    this.Conversation.create({}, { id: this.name });
    this.schedule(0, this.state);
  }

  step(): void {
    const [caller, answerer] = this.Robot.all;
    if (!answerer) return;
    for (const { round } of this.PositionReport.receivedBy(answerer))
      this.PositionReport.send({ round, position: answerer.position, heading: answerer.heading }, { from: answerer });
    if (this.PositionReport.receivedBy(caller).some(({ round }) => round === this.state.round))
      this.setAlarm(this.parameters.pause, { round: this.state.round, answered: true });

    const { round, answered } = this.state;
    if (!(this.due as Alarm[]).some((alarm) => alarm.round === round && alarm.answered === answered)) return;
    const [conversation] = this.Conversation.owned;
    if (answered) Object.assign(conversation, { rounds: conversation.rounds + 1, duration: this.time });
    if (answered && conversation.rounds === this.parameters.rounds) return;
    const { position, heading } = caller;
    this.PositionReport.send({ round: round + 1, position, heading }, { from: caller });
    this.setAlarm(this.parameters.patience, { round: round + 1, answered: false });
  }

  private setAlarm(seconds: number, alarm: Alarm): void {
    this.state = alarm;
    this.schedule(seconds, alarm);
  }
}
