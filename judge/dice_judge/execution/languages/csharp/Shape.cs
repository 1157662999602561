// One of the problem's types. It reads and writes its values as whichever of C#'s types the method declares.
// Mono compiles this file too, so it keeps to C# 6.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;

// A reply that is not a value.
sealed class Reply : Exception
{
    public Reply(string text) : base(text) { }
}

sealed class Shape
{
    static readonly int MaxItems = int.Parse(Environment.GetEnvironmentVariable("DICE_JUDGE_MAX_ITEMS") ?? "0");
    static readonly Encoding StrictUtf8 = new UTF8Encoding(false, true);
    static readonly string[] ScalarNames = {"int", "long", "double", "char", "String", "boolean", "None"};
    static readonly Type[] Scalars =
        {typeof(int), typeof(long), typeof(double), typeof(char), typeof(string), typeof(bool), typeof(void)};

    readonly string kind;
    readonly Type scalar;
    readonly Shape[] parts;

    public static Shape Called(string name)
    {
        return new Shape(new Queue<string>(name.Split(' ')));
    }

    Shape(Queue<string> words)
    {
        string word = words.Dequeue();
        int index = Array.IndexOf(ScalarNames, word);
        scalar = index < 0 ? null : Scalars[index];
        kind = word == "list" || word == "row" ? "array" : word == "frozenset" ? "set" : word;
        parts = new Shape[scalar != null ? 0 : kind == "tuple" ? int.Parse(words.Dequeue()) : kind == "dict" ? 2 : 1];
        for (int i = 0; i < parts.Length; i++) parts[i] = new Shape(words);
    }

    // Whether it is a primitive type or a string, or an array of one.
    public bool IsPlainest(Type type)
    {
        return kind == "array" ? type.IsArray && parts[0].IsPlainest(type.GetElementType()) : type == scalar;
    }

    public bool Suits(Type type)
    {
        if (scalar != null) return type == scalar || (scalar == typeof(int) && type == typeof(long));
        if (kind == "optional")
        {
            Type inner = Nullable.GetUnderlyingType(type);
            return (inner != null || !type.IsValueType) && parts[0].Suits(inner ?? type);
        }
        Type[] inside = PartsOf(type);
        if (inside.Length != parts.Length || Concrete(type) == null) return false;
        return parts.Zip(inside, (part, its) => part.Suits(its)).All(suits => suits);
    }

    Type[] PartsOf(Type type)
    {
        if (!type.IsArray) return type.GetGenericArguments();
        return Enumerable.Repeat(type.GetElementType(), parts.Length).ToArray();
    }

    // The class to make for a declared type, or null if there is none.
    Type Concrete(Type type)
    {
        if (type.IsArray) return (kind == "array" || kind == "tuple") && type.GetArrayRank() == 1 ? type : null;
        if (kind == "tuple") return type.Name.Contains("Tuple`") || type.Name == "KeyValuePair`2" ? type : null;
        Type[] choices = {typeof(List<>), typeof(LinkedList<>), typeof(Queue<>)};
        if (kind == "set") choices = new[] {typeof(HashSet<>), typeof(SortedSet<>)};
        if (kind == "dict") choices = new[] {typeof(Dictionary<,>), typeof(SortedDictionary<,>)};
        return choices.Select(choice => choice.MakeGenericType(PartsOf(type))).FirstOrDefault(type.IsAssignableFrom);
    }

    public object Take(Type type, Func<long> next)
    {
        if (kind == "tuple") return TakeTuple(type, next);
        long number = next();
        if (kind == "optional" && number == 0) return null;
        if (kind == "optional") return parts[0].Take(Nullable.GetUnderlyingType(type) ?? type, next);
        if (type == typeof(double)) return BitConverter.Int64BitsToDouble(number);
        if (type.IsPrimitive) return Convert.ChangeType(number, type);
        if (type == typeof(string)) return StrictUtf8.GetString(TakeAll(number, next, item => (byte)item));
        Type[] inside = PartsOf(type);
        if (kind == "dict")
        {
            var pairs = (IDictionary)Activator.CreateInstance(Concrete(type));
            for (int i = 0; i < number; i++) pairs[parts[0].Take(inside[0], next)] = parts[1].Take(inside[1], next);
            return pairs;
        }
        object items = TakeArray(inside[0], number, next);
        return type.IsArray ? items : Activator.CreateInstance(Concrete(type), new[] {items});
    }

    object TakeTuple(Type type, Func<long> next)
    {
        object[] items = parts.Zip(PartsOf(type), (part, its) => part.Take(its, next)).ToArray();
        if (!type.IsArray) return type.GetConstructor(PartsOf(type)).Invoke(items);
        Array array = Array.CreateInstance(type.GetElementType(), items.Length);
        items.CopyTo(array, 0);
        return array;
    }

    object TakeArray(Type item, long count, Func<long> next)
    {
        if (item == typeof(int)) return TakeAll(count, next, number => (int)number);
        if (item == typeof(long)) return TakeAll(count, next, number => number);
        if (item == typeof(double)) return TakeAll<double>(count, next, BitConverter.Int64BitsToDouble);
        if (item == typeof(char)) return TakeAll(count, next, number => (char)number);
        if (item == typeof(bool)) return TakeAll(count, next, number => number != 0);
        Array array = Array.CreateInstance(item, count);
        for (int i = 0; i < count; i++) array.SetValue(parts[0].Take(item, next), i);
        return array;
    }

    // A box for each element would scatter the inputs over the heap, and a benchmark would time the cache's misses.
    static T[] TakeAll<T>(long count, Func<long> next, Func<long, T> convert)
    {
        var items = new T[count];
        for (int i = 0; i < items.Length; i++) items[i] = convert(next());
        return items;
    }

    // A lazy sequence does its work only when it is read.
    public object Computed(object value)
    {
        bool isLazy = kind == "array" && value != null && !(value is ICollection);
        return isLazy ? ((IEnumerable)value).Cast<object>().Take(MaxItems + 1).ToList() : value;
    }

    public void Put(object value, StringBuilder reply)
    {
        if (scalar == typeof(void) || kind == "optional")
        {
            reply.Append(value == null ? " 0" : " 1");
            if (value != null) parts[0].Put(value, reply);
        }
        else if (value == null) throw new Reply("? null");
        else if (value is string) PutText((string)value, reply);
        else if (value is double) reply.Append(' ').Append(BitConverter.DoubleToInt64Bits((double)value));
        else if (scalar != null) reply.Append(' ').Append(Convert.ToInt64(value));
        else PutItems(ItemsOf(value), reply);
    }

    public static void PutText(string text, StringBuilder reply)
    {
        try
        {
            byte[] bytes = StrictUtf8.GetBytes(text);
            PutLength(bytes.Length, reply);
            foreach (byte item in bytes) reply.Append(' ').Append(item);
        }
        catch (EncoderFallbackException)
        {
            throw new Reply("? text with half a surrogate pair");
        }
    }

    static void PutLength(int length, StringBuilder reply)
    {
        if (length > MaxItems) throw new Reply("H a value of length " + length);
        reply.Append(' ').Append(length);
    }

    void PutItems(IList items, StringBuilder reply)
    {
        if (kind != "tuple") PutLength(items.Count / parts.Length, reply);
        else if (items.Count != parts.Length) throw new Reply("? an array of length " + items.Count);
        for (int i = 0; i < items.Count; i++)
        {
            Shape part = parts[i % parts.Length];
            if (items[i] == null && part.kind != "optional") throw new Reply("? an array that holds null");
            part.Put(items[i], reply);
        }
    }

    // A dict's keys and values come in turn.
    IList ItemsOf(object value)
    {
        if (value is IList) return (IList)value;
        if (kind == "tuple") return PiecesOf(value);
        IEnumerable<object> items = ((IEnumerable)value).Cast<object>().Take(MaxItems + 1);
        return (kind == "dict" ? items.SelectMany(PiecesOf) : items).ToList();
    }

    static object[] PiecesOf(object tuple)
    {
        Type type = tuple.GetType();
        if (type.Name.StartsWith("ValueTuple", StringComparison.Ordinal))
            return type.GetFields().Select(field => field.GetValue(tuple)).ToArray();
        return type.GetProperties().Select(property => property.GetValue(tuple)).ToArray();
    }
}
