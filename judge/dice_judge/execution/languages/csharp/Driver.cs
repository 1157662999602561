// Calls a C# submission inside the sandbox. docs/architecture.md describes the protocol.
// Mono compiles this file too, so it keeps to C# 6.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Text;
using System.Threading;

sealed class Driver
{
    static readonly int MaxItems = int.Parse(Environment.GetEnvironmentVariable("DICE_JUDGE_MAX_ITEMS") ?? "0");
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
    static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);

    readonly byte[] image, symbols;
    readonly string className, methodName; // The first is empty if any class will do.
    readonly Type[] types;
    readonly Type returns;
    readonly string folder = Directory.GetCurrentDirectory();
    Type found;
    MethodInfo method;
    Func<object[], object> direct;
    bool stateful, used;
    string[] tokens;
    int position;

    // A reply that is not a value.
    sealed class Reply : Exception
    {
        public Reply(string text) : base(text) { }
    }

    static void Main(string[] args)
    {
        if (args.Length == 1) Stopper.RunProgram(args[0]);
        else new Thread(new Driver(args).Serve, int.Parse(Environment.GetEnvironmentVariable("DICE_JUDGE_STACK"))).Start();
    }

    Driver(string[] args)
    {
        image = File.ReadAllBytes(args[0]);
        symbols = File.Exists(args[0] + ".mdb") ? File.ReadAllBytes(args[0] + ".mdb") : null;
        className = args[2];
        methodName = args[3];
        returns = TypeOf(args[4]);
        types = args.Skip(5).Select(TypeOf).ToArray();
    }

    void Serve()
    {
        var requests = new StreamReader(Descriptor(3, FileAccess.Read));
        var replies = new StreamWriter(Descriptor(4, FileAccess.Write));
        // The runtime's own console would probe for a terminal, which the sandbox does not allow.
        var output = new StreamWriter(Descriptor(1, FileAccess.Write));
        output.AutoFlush = replies.AutoFlush = true;
        Console.SetOut(output);
        Console.SetError(output);
        replies.Write("ready\n");
        for (string line; (line = requests.ReadLine()) != null;)
        {
            tokens = line.Split(' ');
            position = 2;
            string reply = Answer(tokens[1][0]).Replace('\n', ' ');
            replies.Write(tokens[0] + " " + Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(reply)) + "\n");
        }
        Environment.Exit(0);
    }

    static Stream Descriptor(int number, FileAccess access)
    {
        // It has no buffer, since Mono's waits for more input even when it holds a whole request.
        return new FileStream("/dev/fd/" + number, FileMode.Open, access, FileShare.ReadWrite, 1);
    }

    string Answer(char op)
    {
        try
        {
            if (op == 'L')
            {
                Load();
                return "K";
            }
            if (op != 'B' && used && (stateful || Directory.GetFileSystemEntries(folder).Length > 0)) Load();
            used = true;
            var inputs = new object[op == 'B' ? Next() : 1][];
            for (int i = 0; i < inputs.Length; i++) inputs[i] = types.Select(Take).ToArray();
            var results = new object[inputs.Length];
            if (op == 'B' && direct == null) direct = Compile();
            Func<object[], object> call = op == 'B' ? direct : Reflect;
            if (Stopper.IsWanted) Stop(inputs[0]);
            long start = Stopwatch.GetTimestamp();
            for (int i = 0; i < inputs.Length; i++) results[i] = call(inputs[i]);
            long elapsed = (long)((Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency));
            var reply = new StringBuilder(op == 'B' ? "T " + elapsed : "=");
            foreach (object result in results) Put(result, reply);
            return reply.ToString();
        }
        catch (Reply reply)
        {
            return reply.Message;
        }
        catch (Exception error)
        {
            return Failure(error);
        }
    }

    void Stop(object[] input)
    {
        Stopper.Run(() => Reflect(input));
    }

    object Reflect(object[] input)
    {
        return method.Invoke(method.IsStatic ? null : Activator.CreateInstance(found, true), input);
    }

    // Reflection takes longer than many calls do, so a benchmark must not time it.
    Func<object[], object> Compile()
    {
        var call = new DynamicMethod("call", typeof(object), new[] {typeof(object[])}, typeof(Driver).Module, true);
        ILGenerator code = call.GetILGenerator();
        if (!method.IsStatic) EmitNew(code);
        for (int i = 0; i < types.Length; i++)
        {
            code.Emit(OpCodes.Ldarg_0);
            code.Emit(OpCodes.Ldc_I4, i);
            code.Emit(OpCodes.Ldelem_Ref);
            code.Emit(OpCodes.Unbox_Any, types[i]);
        }
        code.Emit(method.IsStatic || method.DeclaringType.IsValueType ? OpCodes.Call : OpCodes.Callvirt, method);
        if (returns.IsValueType) code.Emit(OpCodes.Box, returns);
        code.Emit(OpCodes.Ret);
        return (Func<object[], object>)call.CreateDelegate(typeof(Func<object[], object>));
    }

    // A struct need not have a constructor, and its method takes its address.
    void EmitNew(ILGenerator code)
    {
        ConstructorInfo constructor = ConstructorOf(found);
        if (constructor != null) code.Emit(OpCodes.Newobj, constructor);
        if (!found.IsValueType) return;
        LocalBuilder instance = code.DeclareLocal(found);
        if (constructor != null) code.Emit(OpCodes.Stloc, instance);
        code.Emit(OpCodes.Ldloca, instance);
    }

    // Loads the submission anew, so that its static fields are as in a new process.
    void Load()
    {
        EmptyFolder();
        Type[] all = Assembly.Load(image, symbols).GetTypes();
        if (found == null) stateful = all.Any(HasState);
        used = false;
        direct = null;
        if (className == "") FindFunction(all);
        else FindMethod(all);
        if (!method.IsStatic && !CanCreate(found)) throw new Reply("C constructor");
    }

    // This and the next set `found` and `method`.
    void FindMethod(Type[] all)
    {
        found = all.Where(type => type.Name == className).OrderBy(type => type.IsNested).FirstOrDefault();
        if (found == null) throw new Reply("C class");
        var named = found.GetMethods(Any | BindingFlags.FlattenHierarchy).Where(other => other.Name == methodName).ToList();
        method = named.FirstOrDefault(Suits);
        if (method == null) throw new Reply(named.Count == 0 ? "C method" : "C signature");
    }

    void FindFunction(Type[] all)
    {
        string capitalised = char.ToUpperInvariant(methodName[0]) + methodName.Substring(1);
        var named = all.SelectMany(type => type.GetMethods(Any | BindingFlags.DeclaredOnly))
            .Where(other => !other.IsAbstract && (other.Name == methodName || other.Name == capitalised)).ToList();
        var best = named.Where(Suits).ToList();
        if (best.Count == 0) throw new Reply(named.Count == 0 ? "C method" : "C signature");
        best = Narrowed(best, other => other.DeclaringType.Name == "Solution");
        best = Narrowed(best, other => other.Name == methodName);
        if (best.Count > 1) throw new Reply("C several");
        method = best[0];
        found = method.DeclaringType;
    }

    static List<MethodInfo> Narrowed(List<MethodInfo> methods, Func<MethodInfo, bool> test)
    {
        return methods.Any(test) ? methods.Where(test).ToList() : methods;
    }

    bool Suits(MethodInfo other)
    {
        return other.ReturnType == returns && other.GetParameters().Select(p => p.ParameterType).SequenceEqual(types);
    }

    void EmptyFolder()
    {
        Directory.SetCurrentDirectory(folder);
        foreach (FileSystemInfo entry in new DirectoryInfo(folder).GetFileSystemInfos())
        {
            bool isLink = entry.Attributes.HasFlag(FileAttributes.ReparsePoint);
            if (entry is DirectoryInfo && !isLink) Directory.Delete(entry.FullName, true);
            else entry.Delete();
        }
    }

    static bool CanCreate(Type type)
    {
        return type.IsValueType || (!type.IsAbstract && ConstructorOf(type) != null);
    }

    static ConstructorInfo ConstructorOf(Type type)
    {
        return type.GetConstructor(Any & ~BindingFlags.Static, null, Type.EmptyTypes, null);
    }

    // Constants carry nothing from one case to the next; nor do the compiler's caches of lambdas and array data.
    static bool HasState(Type type)
    {
        if (IsCompilers(type.Name) || type.Name.Contains("<PrivateImplementationDetails>")) return false;
        return type.GetFields(Any).Any(field => field.IsStatic && !IsConstant(field) && !IsCompilers(field.Name));
    }

    static bool IsCompilers(string name)
    {
        return name.StartsWith("<>", StringComparison.Ordinal);
    }

    static bool IsConstant(FieldInfo field)
    {
        bool simple = field.FieldType.IsPrimitive || field.FieldType == typeof(string);
        return field.IsLiteral || (field.IsInitOnly && simple);
    }

    string Failure(Exception error)
    {
        while ((error is TargetInvocationException || error is TypeInitializationException) && error.InnerException != null)
            error = error.InnerException;
        if (error is OutOfMemoryException) return "M";
        var lines = (new StackTrace(error, true).GetFrames() ?? new StackFrame[0])
            .Where(frame => (frame.GetFileName() ?? "").EndsWith(".submitted.cs", StringComparison.Ordinal))
            .Select(frame => Path.GetFileName(frame.GetFileName()) + ":" + frame.GetFileLineNumber())
            .Take(8).DefaultIfEmpty("0");
        string text = error.GetType().Name + ": " + error.Message;
        string kind = error is StackOverflowException ? "S" : "E";
        return kind + " " + string.Join(",", lines) + " " + text.Substring(0, Math.Min(400, text.Length));
    }

    long Next()
    {
        return long.Parse(tokens[position++]);
    }

    object Take(Type type)
    {
        long number = Next();
        if (type == typeof(double)) return BitConverter.Int64BitsToDouble(number);
        if (type.IsPrimitive) return Convert.ChangeType(number, type);
        if (type == typeof(string)) return StrictUtf8.GetString(TakeAll(number, item => (byte)item));
        if (type == typeof(int[])) return TakeAll(number, item => (int)item);
        if (type == typeof(long[])) return TakeAll(number, item => item);
        if (type == typeof(double[])) return TakeAll<double>(number, BitConverter.Int64BitsToDouble);
        if (type == typeof(char[])) return TakeAll(number, item => (char)item);
        if (type == typeof(bool[])) return TakeAll(number, item => item != 0);
        Array array = Array.CreateInstance(type.GetElementType(), number);
        for (int i = 0; i < number; i++) array.SetValue(Take(type.GetElementType()), i);
        return array;
    }

    // A box for each element would scatter the inputs over the heap, and a benchmark would time the cache's misses.
    T[] TakeAll<T>(long count, Func<long, T> convert)
    {
        var items = new T[count];
        for (int i = 0; i < items.Length; i++) items[i] = convert(Next());
        return items;
    }

    static void Put(object value, StringBuilder reply)
    {
        if (value == null) throw new Reply("? null");
        try
        {
            if (value is string) value = StrictUtf8.GetBytes((string)value);
        }
        catch (EncoderFallbackException)
        {
            throw new Reply("? text with half a surrogate pair");
        }
        var array = value as Array;
        if (array == null)
        {
            reply.Append(' ').Append(value is double ? BitConverter.DoubleToInt64Bits((double)value) : Convert.ToInt64(value));
            return;
        }
        if (array.Length > MaxItems) throw new Reply("H a value of length " + array.Length);
        reply.Append(' ').Append(array.Length);
        foreach (object item in array)
        {
            if (item == null) throw new Reply("? an array that holds null");
            Put(item, reply);
        }
    }

    static Type TypeOf(string name)
    {
        if (name.EndsWith("[]", StringComparison.Ordinal)) return TypeOf(name.Substring(0, name.Length - 2)).MakeArrayType();
        return new Dictionary<string, Type> {
            {"int", typeof(int)}, {"long", typeof(long)}, {"double", typeof(double)},
            {"char", typeof(char)}, {"String", typeof(string)}, {"boolean", typeof(bool)},
        }[name];
    }
}
