// Calls a C# submission inside the sandbox. docs/architecture.md describes the protocol.
// Mono compiles this file too, so it keeps to C# 6.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

sealed class Driver
{
    static readonly string[] Names = WordsOf("DICE_JUDGE_NAMES"), Raises = WordsOf("DICE_JUDGE_RAISES");
    static readonly string[] Changes = WordsOf("DICE_JUDGE_CHANGES");
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    readonly byte[] image, symbols;
    readonly string className; // This is empty if any class will do.
    readonly Shape[] shapes;
    readonly Shape returns;
    readonly string folder = Directory.GetCurrentDirectory();
    Type found;
    MethodInfo method;
    Type[] types; // These are its parameters'.
    Func<object[], object> direct;
    bool stateful, used;
    StreamReader requests; // A request is read as it is needed, since a long one would take the submission's memory.
    int last; // This is the last character that was read.

    // A call ended in an exception that the problem declares. There is a bit for each that it counts as.
    sealed class Raised
    {
        public int Bits;
        public Exception Error;
    }

    // The runtime's own CPU clock may count in hundredths of a second.
    [DllImport("libc", EntryPoint = "clock")]
    static extern long CpuMicroseconds();

    static string[] WordsOf(string variable)
    {
        string text = Environment.GetEnvironmentVariable(variable) ?? "";
        return text == "" ? new string[0] : text.Split(' ');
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
        returns = Shape.Called(args[4]);
        shapes = args.Skip(5).Select(Shape.Called).ToArray();
    }

    void Serve()
    {
        requests = new StreamReader(Descriptor(3, FileAccess.Read), Encoding.ASCII, false, 1 << 16);
        var replies = new StreamWriter(Descriptor(4, FileAccess.Write), new UTF8Encoding(false), 1 << 16);
        // The runtime's own console would probe for a terminal, which the sandbox does not allow.
        var output = new StreamWriter(Descriptor(1, FileAccess.Write));
        output.AutoFlush = true;
        Console.SetOut(output);
        Console.SetError(output);
        replies.Write("ready\n");
        replies.Flush();
        for (string tag; (tag = NextWord()) != "";)
        {
            string reply = Answer(NextWord()[0]).Replace('\n', ' ');
            while (last >= ' ') last = requests.Read();
            replies.Write(tag + " ");
            replies.Write(reply);
            replies.Write('\n');
            replies.Flush();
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
            if ((op == 'R' || op == 'F') && used && (stateful || Directory.GetFileSystemEntries(folder).Length > 0)) Load();
            used = true;
            var inputs = new object[op == 'B' ? Next() : 1][];
            for (int i = 0; i < inputs.Length; i++) inputs[i] = shapes.Zip(types, Take).ToArray();
            var results = new object[inputs.Length];
            if (op == 'B' && direct == null) direct = Compile();
            Func<object[], object> call = op == 'B' ? direct : Reflect;
            if (Stopper.IsWanted) Stop(inputs[0]);
            long cpuStart = op == 'B' ? CpuMicroseconds() : 0;
            long start = Stopwatch.GetTimestamp();
            for (int i = 0; i < inputs.Length; i++) results[i] = Guarded(call, inputs[i]);
            long elapsed = (long)((Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency));
            var reply = new StringBuilder(op == 'B' ? "T " + elapsed + " " + 1000 * (CpuMicroseconds() - cpuStart) : "=");
            for (int i = 0; i < inputs.Length; i++) PutAnswer(results[i], inputs[i], reply);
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

    object Guarded(Func<object[], object> call, object[] input)
    {
        try
        {
            object result = call(input);
            return method.ReturnType.IsInterface ? returns.Computed(result) : result;
        }
        catch (Exception error) when (BitsOf(error) != 0)
        {
            return new Raised {Bits = BitsOf(error), Error = error};
        }
    }

    static int BitsOf(Exception error)
    {
        if (error is TargetInvocationException) error = error.InnerException;
        if (error is OutOfMemoryException || error is StackOverflowException) return 0;
        int bits = 0;
        for (Type kind = error.GetType(); kind != null; kind = kind.BaseType)
        {
            for (int i = 0; i < Raises.Length; i++) bits |= Raises[i].Split(',').Contains(kind.Name) ? 1 << i : 0;
        }
        return bits;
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
        if (method.ReturnType == typeof(void)) code.Emit(OpCodes.Ldnull);
        else if (method.ReturnType.IsValueType) code.Emit(OpCodes.Box, method.ReturnType);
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
        types = TypesOf(method);
        if (!method.IsStatic && !CanCreate(found)) throw new Reply("C constructor");
    }

    // This and the next set `found` and `method`.
    void FindMethod(Type[] all)
    {
        found = all.Where(type => type.Name == className).OrderBy(type => type.IsNested).FirstOrDefault();
        if (found == null) throw new Reply("C class");
        var named = found.GetMethods(Any | BindingFlags.FlattenHierarchy).Where(IsNamed).ToList();
        method = Narrowed(named.Where(Suits).ToList(), IsPlainest).FirstOrDefault();
        if (method == null) throw new Reply(named.Count == 0 ? "C method" : "C signature");
    }

    void FindFunction(Type[] all)
    {
        var named = all.SelectMany(type => type.GetMethods(Any | BindingFlags.DeclaredOnly))
            .Where(other => !other.IsAbstract && IsNamed(other)).ToList();
        var best = named.Where(Suits).ToList();
        if (best.Count == 0) throw new Reply(named.Count == 0 ? "C method" : "C signature");
        best = Narrowed(best, other => other.DeclaringType.Name == "Solution");
        best = Narrowed(best, IsPlainest);
        best = Narrowed(best, other => other.Name == Names[0]);
        if (best.Any(other => other.DeclaringType != best[0].DeclaringType)) throw new Reply("C several");
        method = best[0];
        found = method.DeclaringType;
    }

    static List<MethodInfo> Narrowed(List<MethodInfo> methods, Func<MethodInfo, bool> test)
    {
        return methods.Any(test) ? methods.Where(test).ToList() : methods;
    }

    static bool IsNamed(MethodInfo other)
    {
        return Names.Contains(other.Name);
    }

    static Type[] TypesOf(MethodInfo other)
    {
        return other.GetParameters().Select(parameter => parameter.ParameterType).ToArray();
    }

    bool Suits(MethodInfo other)
    {
        return TypesOf(other).Length == shapes.Length && HoldsForAll(other, (shape, type) => shape.Suits(type));
    }

    // An overload with other types may be a helper.
    bool IsPlainest(MethodInfo other)
    {
        return HoldsForAll(other, (shape, type) => shape.IsPlainest(type));
    }

    bool HoldsForAll(MethodInfo other, Func<Shape, Type, bool> test)
    {
        return test(returns, other.ReturnType) && shapes.Zip(TypesOf(other), test).All(holds => holds);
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

    string NextWord()
    {
        var word = new StringBuilder();
        while ((last = requests.Read()) > ' ') word.Append((char)last);
        return word.ToString();
    }

    long Next()
    {
        long number = 0, sign = 1;
        while ((last = requests.Read()) > ' ')
        {
            if (last == '-') sign = -1;
            else number = 10 * number + sign * (last - '0');
        }
        return number;
    }

    object Take(Shape shape, Type type)
    {
        return shape.Take(type, Next);
    }

    void PutAnswer(object result, object[] input, StringBuilder reply)
    {
        var raised = result as Raised;
        if (Raises.Length > 0) reply.Append(' ').Append(raised == null ? 0 : raised.Bits);
        if (raised != null)
        {
            string error = Failure(raised.Error).Substring("E ".Length);
            Shape.PutText(Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(error)), reply);
            return;
        }
        returns.Put(result, reply);
        foreach (string place in Changes)
        {
            try
            {
                shapes[int.Parse(place)].Put(input[int.Parse(place)], reply);
            }
            catch (Reply misfit) when (misfit.Message[0] == '?')
            {
                throw new Reply("? #" + place + misfit.Message.Substring(1));
            }
        }
    }
}
