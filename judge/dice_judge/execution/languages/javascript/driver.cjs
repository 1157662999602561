// Calls a JavaScript submission inside the sandbox. docs/architecture.md describes the protocol.
"use strict";
const { readdirSync, readFileSync, readSync, rmSync, symlinkSync, writeSync } = require("fs");
const Module = require("module");
const { dirname } = require("path");
const { pathToFileURL } = require("url");
const { inspect, types: kinds } = require("util");
const vm = require("vm");

const MAX_ITEMS = Number(process.env.DICE_JUDGE_MAX_ITEMS);
const wordsOf = (variable) => process.env[variable].match(/\S+/g) ?? [];
const CHANGES = wordsOf("DICE_JUDGE_CHANGES").map(Number);
const RAISES = wordsOf("DICE_JUDGE_RAISES").map((names) => names.split(","));
const ITEMS_IN_A_PIECE = 4096; // A string that grows by `+=` holds an object for each part, until it is copied.
const YOUNG_GARBAGE_MEGABYTES = 40; // Young garbage is resident until V8 collects it, so it gets this beyond the limit.
// `root` holds the submission's files, and `main` is a path from there, which exists with both endings.
// `ending` is ".js" if the submission's name leaves that open. `className` is empty if a function is wanted.
const [root, main, ending, helperCount, megabytes, className, methodName, ...typeNames] = process.argv.splice(2);
const [returns, ...types] = typeNames.map((name) => readType(name.split(" ")));
const scriptPath = `${root}/${main}.cjs`;
const scriptFolder = dirname(scriptPath);
const scriptRequire = Module.createRequire(scriptPath);
const scriptSearchPaths = scriptRequire.resolve.paths("any");
const folder = process.cwd();
const now = process.hrtime.bigint;
const cpuUsage = process.cpuUsage;
const bits = new DataView(new ArrayBuffer(8));

// The unit of maxRSS is a kibibyte, but with some versions of Node on macOS a byte.
const rssUnit = process.resourceUsage().maxRSS > process.memoryUsage.rss() / 2 ? 1 : 1024;
const peakBytes = () => process.resourceUsage().maxRSS * rssUnit;
const maxBytes = peakBytes() + (Number(megabytes) + YOUNG_GARBAGE_MEGABYTES) * 2 ** 20;

// A reply that is not a value.
class Reply {
  constructor(line) {
    this.line = line;
  }
}

// A call ended in an exception that the problem declares. There is a bit for each that it counts as.
class Raised {
  constructor(bits, error) {
    this.bits = bits;
    this.error = error;
  }
}

// Node queues what a pipe has no room for, and this driver never yields to let the queue drain.
for (const [fd, name] of [[1, "stdout"], [2, "stderr"]]) {
  const stream = new (require("stream").Writable)();
  stream.write = (data) => {
    send(fd, data);
    return true;
  };
  Object.defineProperty(process, name, { value: stream });
}

function send(fd, data) {
  const bytes = Buffer.from(data);
  let sent = 0;
  while (sent < bytes.length) sent += writeSync(fd, bytes, sent);
}

// Callbacks get a turn while a module is imported. They belong to no call, so their errors are none of the verdict's.
process.on("uncaughtException", () => {});

let Class, declared, used, compiledScript;
let moduleBody; // This function evaluates a module again. It is null if there can be none.
let imports = 0;
let hasLoaded = false;

// The file's last line calls this, since its class or function need not be exported.
Object.defineProperty(globalThis, "__diceJudgeDeclare", { value: (...found) => (declared = found) });
const knownGlobals = new Set(Reflect.ownKeys(globalThis));
const builtIns = new Map();
for (const name of vm.runInNewContext("Object.getOwnPropertyNames(globalThis)")) {
  for (const object of [globalThis[name], globalThis[name]?.prototype]) {
    if (Object(object) === object && object !== globalThis) builtIns.set(object, propertiesOf(object));
  }
}

function propertiesOf(object) {
  return new Map(Reflect.ownKeys(object).map((key) => [key, Reflect.getOwnPropertyDescriptor(object, key)]));
}

// Undoes what the submission did to Math, Array.prototype and the like. Returns whether it could.
function restoreBuiltIns() {
  for (const [object, properties] of builtIns) {
    for (const key of Reflect.ownKeys(object)) {
      if (!properties.has(key) && !Reflect.deleteProperty(object, key)) return false;
    }
    for (const [key, property] of properties) {
      const current = Reflect.getOwnPropertyDescriptor(object, key);
      const isIntact = current && Object.is(current.value, property.value) && current.get === property.get;
      if (!isIntact && !Reflect.defineProperty(object, key, property)) return false;
    }
  }
  return true;
}

function clearLeftovers(strictly) {
  // The judge makes the call in a new process when a used one ends.
  if (strictly && !restoreBuiltIns()) process.reallyExit(0);
  for (const name of Reflect.ownKeys(globalThis)) {
    if (!knownGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
  }
  process.chdir(folder);
  for (const name of readdirSync(folder)) rmSync(name, { recursive: true });
}

function compileScript() {
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  return vm.compileFunction(readFileSync(scriptPath, "utf8"), names, { filename: scriptPath });
}

// As Node 22 does, this takes a file for a module if it fails as a script for a reason that a module would cure.
function hasModuleSyntax() {
  try {
    compiledScript = compileScript();
    return false;
  } catch (error) {
    const curable = /import statement|'export'|import\.meta|'(exports|require|module|__filename|__dirname)' has already/;
    return curable.test(error.message) || /\bawait\b/.test(readFileSync(scriptPath, "utf8"));
  }
}

const isModule = ending === ".mjs" || (ending === ".js" && hasModuleSyntax());

// Has Node evaluate the file anew. It cannot unload a module, but takes each new query in its URL for another one.
// Only a module gives a promise, so that a script's callbacks never get a turn.
function load(cheaply) {
  Class = undefined;
  declared = [];
  used = false;
  for (const path in require.cache) {
    if (path !== __filename) delete require.cache[path];
  }
  module.children.length = 0;
  if (cheaply && moduleBody) return findClass(moduleBody());
  if (isModule) return importModule(cheaply);
  findClass(hasLoaded ? evaluateScriptAgain() : require(scriptPath));
  hasLoaded = true;
}

async function importModule(cheaply) {
  findClass(await import(`${pathToFileURL(`${newRoot()}/${main}.mjs`)}?${imports++}`));
  if (!cheaply || moduleBody !== undefined) return;
  moduleBody = null;
  // The body has no exports, so it serves only if what is called has a name in the file.
  if (!declared.some((found) => found && (found === Class || found === Class[methodName]))) return;
  moduleBody = await import(pathToFileURL(`${root}/${main}.body.mjs`)).then((body) => body.default, () => null);
}

// Node's loader has accepted the script. It would read and compile it for each case, which takes ten times the call.
function evaluateScriptAgain() {
  compiledScript ??= compileScript();
  const own = new Module(scriptPath, module);
  own.filename = scriptPath;
  own.paths = [...scriptSearchPaths];
  require.cache[scriptPath] = own;
  const itsRequire = Object.assign((name) => own.require(name), scriptRequire);
  compiledScript.call(own.exports, own.exports, itsRequire, own, scriptPath, scriptFolder);
  own.loaded = true;
  return own.exports;
}

// A query does not pass to the modules that the file imports, so they get a new path through a link.
function newRoot() {
  if (helperCount === "0") return root;
  const link = `${folder}/.files${imports}`;
  symlinkSync(root, link);
  return link;
}

function find(name, itsDeclaration, exported) {
  const whole = exported?.default ?? exported;
  const isAnonymous = typeof whole === "function" && ["", "default", "exports", name].includes(whole.name);
  return itsDeclaration ?? exported?.[name] ?? whole?.[name] ?? (isAnonymous ? whole : undefined);
}

// Every class inherits methods such as `call` and `apply`, and those are not the submission's.
function hasStaticMethod(owner) {
  return typeof owner?.[methodName] === "function" && owner[methodName] !== Function.prototype[methodName];
}

function hasMethod(owner) {
  return hasStaticMethod(owner) || typeof owner?.prototype?.[methodName] === "function";
}

function findClass(exported) {
  Class = find(className || "Solution", declared[0], exported);
  if (!className && !hasMethod(Class)) {
    // An object that holds the function is called as a class with a static method is.
    Class = { [methodName]: find(methodName, declared[1], exported) };
    if (!hasMethod(Class)) throw new Reply("C method");
  }
  if (!Class) throw new Reply("C class");
}

function instance() {
  return hasStaticMethod(Class) ? Class : new Class();
}

function checkForm() {
  if (hasMethod(Class)) return "K";
  const source = String(Class);
  if (source.includes(`#${methodName}`)) return "C private-method";
  const isSetByConstructor = new RegExp(`\\b${methodName}\\s*=[^=]`).test(source);
  return isSetByConstructor ? "K" : "C method";
}

// A scalar is its name. Any other type has a kind and its parts; a dict's one part is a pair.
function readType(words) {
  const kind = words.shift();
  const partsOf = (length) => Array.from({ length }, () => readType(words));
  if (kind === "tuple") return { kind, parts: partsOf(Number(words.shift())) };
  if (kind === "dict") return { kind, parts: [{ kind: "tuple", parts: partsOf(2) }] };
  if (kind === "optional") return { kind, parts: partsOf(1) };
  if (kind.endsWith("set")) return { kind: "set", parts: partsOf(1) };
  return ["array", "list", "row"].includes(kind) ? { kind: "array", parts: partsOf(1) } : kind;
}

const isText = (type) => type === "String" || type === "char";

function take(type, next) {
  if (typeof type === "string") return takeScalar(type, next);
  if (type.kind === "tuple") return type.parts.map((part) => take(part, next));
  const items = takeItems(type.parts[0], next);
  if (type.kind === "array") return items;
  if (type.kind === "optional") return items.length ? items[0] : null;
  if (type.kind === "set") return new Set(items);
  return isText(type.parts[0].parts[0]) ? Object.fromEntries(items) : new Map(items);
}

function takeItems(type, next) {
  const items = [];
  for (let i = 0, length = Number(next()); i < length; i++) items[i] = take(type, next);
  return items;
}

function takeScalar(type, next) {
  if (type === "String") return Buffer.from(takeItems("int", next)).toString();
  const token = next();
  if (type === "int") return Number(token);
  if (type === "long") return BigInt(token);
  if (type === "boolean") return token !== "0";
  if (type === "char") return String.fromCharCode(Number(token));
  bits.setBigInt64(0, BigInt(token));
  return bits.getFloat64(0);
}

// This and the next two give the value's numbers, or null if it is not of the type.
function put(type, value) {
  if (typeof type === "string") return putScalar(type, value);
  const [first] = type.parts;
  if (type.kind === "optional") return putItems(first, value === null || value === undefined ? [] : [value]);
  if (type.kind === "set") return kinds.isSet(value) ? putItems(first, [...value]) : null;
  if (type.kind === "dict") return putItems(first, entriesOf(value, first.parts[0]));
  if (type.kind === "array") return putItems(first, value);
  if (!Array.isArray(value) || value.length !== type.parts.length) return null;
  const parts = type.parts.map((part, index) => put(part, value[index]));
  return parts.includes(null) ? null : parts.join(" ");
}

function putItems(type, items) {
  if (!(Array.isArray(items) || kinds.isTypedArray(items))) return null;
  if (items.length > MAX_ITEMS) throw new Reply(`H a value of length ${items.length}`);
  const pieces = [];
  let numbers = `${items.length}`;
  for (let i = 0; i < items.length; i++) {
    const item = put(type, items[i]);
    if (item === null) return null;
    numbers += ` ${item}`;
    if (i % ITEMS_IN_A_PIECE === ITEMS_IN_A_PIECE - 1) {
      pieces.push(Buffer.from(numbers).toString());
      numbers = "";
    }
  }
  return pieces.length ? pieces.join("") + numbers : numbers;
}

function putScalar(type, value) {
  if (type === "None") return value === null || value === undefined ? "0" : null;
  if (type === "boolean") return typeof value === "boolean" ? `${Number(value)}` : null;
  if (type === "char") return typeof value === "string" && value.length === 1 ? `${value.charCodeAt(0)}` : null;
  if (type === "String") {
    const isWellFormed = typeof value === "string" && !/\p{Cs}/u.test(value);
    return isWellFormed ? putItems("int", Buffer.from(value)) : null;
  }
  if (type === "double") {
    if (typeof value !== "number") return null;
    bits.setFloat64(0, value);
    return `${bits.getBigInt64(0)}`;
  }
  if (Number.isSafeInteger(value)) return `${value}`;
  const whole = Number.isInteger(value) ? BigInt(value) : value;
  return typeof whole === "bigint" && BigInt.asIntN(64, whole) === whole ? `${whole}` : null;
}

// A plain object has turned its keys into text.
function entriesOf(value, keyType) {
  if (kinds.isMap(value)) return [...value];
  if (Object.prototype.toString.call(value) !== "[object Object]") return null;
  const keyOf = (text) => {
    if (keyType === "boolean") return { true: true, false: false }[text];
    if (keyType === "double") return String(Number(text)) === text ? Number(text) : null;
    return isText(keyType) || !/^-?\d+$/.test(text) ? text : BigInt(text);
  };
  return Object.entries(value).map(([text, item]) => [keyOf(text), item]);
}

// An error goes by its own classes, and by the first of JavaScript's. So a TypeError is no plain Error.
function namesOf(error) {
  const names = [];
  for (let kind = error instanceof Error ? error.constructor : Error; kind; kind = Object.getPrototypeOf(kind)) {
    names.push(kind.name);
    if (builtIns.has(kind)) break;
  }
  return names;
}

function guarded(input) {
  try {
    return instance()[methodName](...input);
  } catch (error) {
    const names = namesOf(error);
    const bits = RAISES.reduce((sum, its, index) => sum + its.some((name) => names.includes(name)) * 2 ** index, 0);
    if (!bits || /^(Maximum call stack size|Array buffer allocation)/.test(error?.message)) throw error;
    return new Raised(bits, error);
  }
}

function answerOf(result, input) {
  if (result instanceof Raised) {
    return `${result.bits} ${putItems("int", Buffer.from(failure(result.error).slice("E ".length)))}`;
  }
  let numbers = (RAISES.length ? "0 " : "") + putOrRefuse(returns, result, "");
  for (const index of CHANGES) numbers += ` ${putOrRefuse(types[index], input[index], `#${index} `)}`;
  return numbers;
}

function putOrRefuse(type, value, mark) {
  const numbers = put(type, value);
  if (numbers !== null) return numbers;
  throw new Reply(`? ${mark}${inspect(value, { breakLength: Infinity, compact: true }).slice(0, 400)}`);
}

function callAll(inputs) {
  if (RAISES.length) return inputs.map(guarded);
  const results = new Array(inputs.length);
  for (let i = 0; i < inputs.length; i++) results[i] = instance()[methodName](...inputs[i]);
  return results;
}

function cpuNow() {
  const { user, system } = cpuUsage();
  return 1000 * (user + system);
}

function call(op, next) {
  used = true;
  const count = op === "B" ? Number(next()) : 1;
  const inputs = Array.from({ length: count }, () => types.map((type) => take(type, next)));
  const cpuStart = op === "B" ? cpuNow() : 0;
  const start = now();
  const results = callAll(inputs);
  let reply = op === "B" ? `T ${now() - start} ${cpuNow() - cpuStart}` : "=";
  for (let i = 0; i < count; i++) reply += ` ${answerOf(results[i], inputs[i])}`;
  return reply;
}

function failure(error, loading) {
  if (error instanceof Reply) return error.line;
  const described = kinds.isNativeError(error) ? `${error.name}: ${error.message}` : `uncaught ${inspect(error)}`;
  const message = withoutRoot(described, "").slice(0, 400);
  if (message.includes("Array buffer allocation failed")) return "M";
  const frames = withoutRoot(String(error?.stack), "\0").matchAll(/\0([^:\0\n]+?)(?:\?\d+)?:(\d+)/g);
  const places = Array.from(frames, ([, path, line]) => `${path.replace(/[ ,]/g, encodeURIComponent)}:${line}`);
  return `${kindOf(message, loading)} ${places.slice(0, 8).join(",") || 0} ${message}`;
}

// The folder's name differs from run to run.
function withoutRoot(text, mark) {
  for (const path of [root, `${folder}/.files${imports - 1}`]) {
    text = text.replaceAll(`${pathToFileURL(path)}/`, mark).replaceAll(`${path}/`, mark);
  }
  return text;
}

function kindOf(message, loading) {
  if (loading) return message.startsWith("SyntaxError") ? "C load" : "C top-level";
  return message.includes("Maximum call stack size") ? "S" : "E";
}

function* requests() {
  const chunk = Buffer.alloc(1 << 16);
  let unfinishedLine = "";
  for (let size = readSync(3, chunk); size > 0; size = readSync(3, chunk)) {
    const lines = chunk.toString("latin1", 0, size).split("\n");
    lines[0] = unfinishedLine + lines[0];
    unfinishedLine = lines.pop();
    for (let i = 0; i < lines.length; i++) yield wordsIn(lines[i]);
  }
}

// A function that gives the next word. All the words of a long line would take much of the submission's memory.
function wordsIn(line) {
  let start = 0;
  return () => {
    const space = line.indexOf(" ", start);
    const word = line.slice(start, space < 0 ? line.length : space);
    start = space + 1;
    return word;
  };
}

async function serve() {
  send(4, "ready\n");
  for (const next of requests()) {
    const tag = next();
    const op = next()[0];
    let reply;
    try {
      if (op === "L" || ((op === "R" || op === "F") && used)) {
        clearLeftovers(op === "F");
        const loading = load(op === "R");
        if (loading) await loading;
      }
      reply = op === "L" ? checkForm() : call(op, next);
    } catch (error) {
      used = true;
      reply = failure(error, op === "L");
    }
    if (peakBytes() > maxBytes) reply = "M";
    send(4, `${tag} ${reply.replaceAll("\n", " ")}\n`);
  }
}

serve().finally(() => process.reallyExit(1));
