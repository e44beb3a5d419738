// Loaded into each process of the build's short run. At the exit it writes the code of the scripts of code-cache.js.
const [fs, vm] = ["fs", "vm"].map((name) => process.getBuiltinModule(name));

const scripts = new Map();
vm.Script = class extends vm.Script {
  constructor(code, options) {
    super(code, options);
    scripts.set(options.cache, this);
  }
};

process.on("exit", () => {
  for (const [path, script] of scripts) {
    const bytes = script.createCachedData();
    // The federates share a file. The one that has run the most code writes it.
    if (bytes.length <= (fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0)) continue;
    fs.writeFileSync(`${path}.${process.pid}.tmp`, bytes);
    fs.renameSync(`${path}.${process.pid}.tmp`, path);
  }
});
