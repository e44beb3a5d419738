import { Flags } from "@oclif/core";
import { nameArgument, ScaffoldCommand } from "../../scaffold-command.js";

export default class NewFom extends ScaffoldCommand {
  static override summary = "Turn ROS .msg files into a FOM module.";
  static override examples = [
    "fusim new fom rover --msg rover_msgs/msg/Wheels.msg rover_msgs/msg/Bump.msg",
    "fusim new fom rover --msg rover_msgs --objects",
    "fusim new fom driving --msg geometry_msgs/Twist",
  ];
  static override args = nameArgument;
  static override flags = {
    msg: Flags.string({
      description: "A .msg file, a folder or package of them, or the name of a standard or installed type",
      helpValue: "FILE",
      multiple: true,
      required: true,
    }),
    objects: Flags.boolean({ description: "Make object classes, for lasting state, instead of interaction classes" }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(NewFom);
    const { newFom } = await import("../../../project/new-fom.js");
    this.report(newFom(args.name, flags.msg, flags.objects));
  }
}
