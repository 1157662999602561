// Calls a JavaScript submission inside the sandbox. docs/architecture.md describes the protocol.
"use strict";
const { readFileSync, readSync, writeSync } = require("fs");
const { inspect, types: kinds } = require("util");
const vm = require("vm");

const FILE = "submission";
const MAX_ITEMS = 500000;
const [path, className, methodName, typeList, returns, megabytes] = process.argv.splice(2);
const types = typeList.split(",");
const now = process.hrtime.bigint;
const YOUNG_GARBAGE_MEGABYTES = 40;
const maxKibibytes = process.resourceUsage().maxRSS + (Number(megabytes) + YOUNG_GARBAGE_MEGABYTES) * 1024;
const bits = new DataView(new ArrayBuffer(8));
const text = `${readFileSync(path, "utf8")}\n;return typeof ${className} === "undefined" ? undefined : ${className};`;

// A reply that is not a value.
class Reply {
  constructor(line) {
    this.line = line;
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

const nodeGlobals = ["console", "Buffer", "performance", "structuredClone", "URL", "TextEncoder", "TextDecoder",
  "setTimeout", "setInterval", "setImmediate", "clearTimeout", "clearInterval", "queueMicrotask"];
const knownGlobals = new Set(Reflect.ownKeys(globalThis));
let compiled, Class, RealmArray;

function compile(parsingContext) {
  const names = ["module", "exports", "require", "__filename", "__dirname"];
  return vm.compileFunction(text, names, { filename: FILE, parsingContext });
}

// Evaluates the file anew: in a new realm, or else in this one without the globals that it left.
function load(newRealm) {
  let evaluate;
  Class = null;
  if (newRealm) {
    const globals = Object.fromEntries(nodeGlobals.map((name) => [name, globalThis[name]]));
    const realm = vm.createContext({ ...globals, process: Object.create(process) });
    RealmArray = vm.runInContext("globalThis.global = globalThis; Array", realm);
    evaluate = compile(realm);
  } else {
    for (const name of Reflect.ownKeys(globalThis)) if (!knownGlobals.has(name)) delete globalThis[name];
    RealmArray = Array;
    compiled ??= compile();
    evaluate = compiled;
  }
  const module = { exports: {} };
  const declared = evaluate.call(module.exports, module, module.exports, require, FILE, ".");
  const exported = module.exports?.default ?? module.exports;
  const anonymous = typeof exported === "function" && ["", "exports", className].includes(exported.name);
  Class = declared ?? module.exports?.[className] ?? (anonymous ? exported : null);
  if (!Class) throw new Reply("C class");
}

function instance() {
  return typeof Class[methodName] === "function" ? Class : new Class();
}

function checkForm() {
  if (typeof (Class[methodName] ?? Class.prototype?.[methodName]) === "function") return "K";
  const source = String(Class);
  if (source.includes(`#${methodName}`)) return "C private-method";
  const isSetByConstructor = new RegExp(`\\b${methodName}\\s*=[^=]`).test(source);
  return isSetByConstructor ? "K" : "C method";
}

function take(type, next) {
  const token = next();
  if (type === "int") return Number(token);
  if (type === "long") return BigInt(token);
  if (type === "boolean") return token !== "0";
  if (type === "char") return String.fromCharCode(Number(token));
  if (type === "double") {
    bits.setBigInt64(0, BigInt(token));
    return bits.getFloat64(0);
  }
  const items = new RealmArray();
  const inner = type === "String" ? "int" : type.slice(0, -2);
  for (let i = 0, length = Number(token); i < length; i++) items[i] = take(inner, next);
  return type === "String" ? Buffer.from(items).toString() : items;
}

// The value's numbers, or null if it is not of the type.
function put(type, value) {
  if (type.endsWith("[]")) {
    if (!(Array.isArray(value) || kinds.isTypedArray(value)) || value.length > MAX_ITEMS) return null;
    let numbers = `${value.length}`;
    for (let i = 0, inner = type.slice(0, -2); i < value.length; i++) {
      const item = put(inner, value[i]);
      if (item === null) return null;
      numbers += ` ${item}`;
    }
    return numbers;
  }
  if (type === "boolean") return typeof value === "boolean" ? `${Number(value)}` : null;
  if (type === "char") return typeof value === "string" && value.length === 1 ? `${value.charCodeAt(0)}` : null;
  if (type === "String") {
    const isWellFormed = typeof value === "string" && !/\p{Cs}/u.test(value);
    return isWellFormed ? put("int[]", Buffer.from(value)) : null;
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

function callAll(inputs) {
  const results = new Array(inputs.length);
  for (let i = 0; i < inputs.length; i++) results[i] = instance()[methodName](...inputs[i]);
  return results;
}

function call(op, tokens) {
  let position = 2;
  const next = () => tokens[position++];
  if (op !== "B") load(op === "F");
  const count = op === "B" ? Number(next()) : 1;
  const inputs = Array.from({ length: count }, () => types.map((type) => take(type, next)));
  const start = now();
  const results = callAll(inputs);
  let reply = op === "B" ? `T ${now() - start}` : "=";
  for (const result of results) {
    const numbers = put(returns, result);
    if (numbers === null) return `? ${inspect(result, { breakLength: Infinity, compact: true }).slice(0, 400)}`;
    reply += ` ${numbers}`;
  }
  return reply;
}

function failure(error, loading) {
  if (error instanceof Reply) return error.line;
  const described = kinds.isNativeError(error) ? `${error.name}: ${error.message}` : `uncaught ${inspect(error)}`;
  const message = described.slice(0, 400);
  if (message.includes("Array buffer allocation failed")) return "M";
  const lines = Array.from(String(error?.stack).matchAll(/(?:^|[ (])submission:(\d+)/gm), (match) => match[1]);
  return `${kindOf(message, loading)} ${lines.slice(0, 8).join(",") || 0} ${message}`;
}

function kindOf(message, loading) {
  if (loading) return message.startsWith("SyntaxError") ? "C load" : "C top-level";
  return message.includes("Maximum call stack size") ? "S" : "E";
}

function answer(line) {
  const tokens = line.split(" ");
  const op = tokens[1][0];
  let reply;
  try {
    if (op === "L") {
      load(false);
      reply = checkForm();
    } else {
      reply = call(op, tokens);
    }
  } catch (error) {
    reply = failure(error, op === "L");
  }
  if (process.resourceUsage().maxRSS > maxKibibytes) reply = "M";
  send(4, `${tokens[0]} ${reply.replaceAll("\n", " ")}\n`);
}

send(4, "ready\n");
const chunk = Buffer.alloc(1 << 16);
let unfinishedLine = "";
for (let size = readSync(3, chunk); size > 0; size = readSync(3, chunk)) {
  const lines = (unfinishedLine + chunk.toString("latin1", 0, size)).split("\n");
  unfinishedLine = lines.pop();
  for (let i = 0; i < lines.length; i++) answer(lines[i]);
}
