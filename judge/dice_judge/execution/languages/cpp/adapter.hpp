// The compiler reads this after the submission. writing.py fills in the DICE_JUDGE_ words.
#include <type_traits>
DICE_JUDGE_INCLUDES

namespace dice_judge_adapter {

struct Channel {  // driver.cpp has the same.
    long long (*take)();
    void (*put)(long long);
    long long (*now)();
};

// A scalar stands for itself, and these stand for the problem's other types. The submission picks the containers.
template <class Item> struct Array;
template <class Item> struct Set;
template <class Key, class Value> struct Dict;
template <class... Parts> struct Tuple;
template <class Item> struct Optional;
struct None {};

// These give the types that a function declares for its parameters.
template <class... T> struct Types;
template <class R, class... A> Types<std::decay_t<A>...>* parameters_of(int, R (*)(A...));
template <class R, class C, class... A> Types<std::decay_t<A>...>* parameters_of(int, R (C::*)(A...));
template <class R, class C, class... A> Types<std::decay_t<A>...>* parameters_of(int, R (C::*)(A...) const);

DICE_JUDGE_FORWARDER
using Class = DICE_JUDGE_CLASS;

template <class T, class = void> constexpr bool has_keys = false;
template <class T> constexpr bool has_keys<T, std::void_t<typename T::key_type>> = true;

// Wider numbers are fine (`#define int long long`); another kind of value is not.
template <class As>
struct Wire {
    template <class T>
    static void take(const Channel& channel, T& value) {
        long long number = channel.take();
        if constexpr (std::is_same_v<As, double>) {
            double real;
            __builtin_memcpy(&real, &number, sizeof number);
            value = real;
        } else {
            value = static_cast<T>(number);
        }
        check<T>();
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        long long number = 0;
        if constexpr (std::is_same_v<As, double>) {
            double real = value;
            __builtin_memcpy(&number, &real, sizeof number);
        } else if constexpr (std::is_same_v<As, char>) {
            number = static_cast<unsigned char>(value);
        } else if constexpr (std::is_integral_v<As>) {
            number = static_cast<long long>(value);
        }
        channel.put(number);
        check<T>();
    }

    template <class T>
    static void check() {
        if constexpr (std::is_same_v<As, double>) static_assert(std::is_floating_point_v<T>);
        else if constexpr (std::is_same_v<As, char> || std::is_same_v<As, None>) static_assert(std::is_same_v<T, As>);
        else static_assert(std::is_integral_v<T> && std::is_same_v<As, bool> == std::is_same_v<T, bool>);
    }
};

template <class Item>
struct Wire<Array<Item>> {
    template <class T>
    static void take(const Channel& channel, T& value) {
        long long count = channel.take();
        value = T(count, typename T::value_type());
        for (auto&& place : value) {
            typename T::value_type item;
            Wire<Item>::take(channel, item);
            place = static_cast<typename T::value_type&&>(item);
        }
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        channel.put(value.size());
        for (const typename T::value_type& item : value) Wire<Item>::put(channel, item);
    }
};

template <class Item>
struct Wire<Set<Item>> {
    template <class T>
    static void take(const Channel& channel, T& value) {
        for (long long count = channel.take(); count > 0; count--) {
            typename T::key_type item;
            Wire<Item>::take(channel, item);
            value.insert(item);
        }
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        static_assert(has_keys<T>);
        Wire<Array<Item>>::put(channel, value);
    }
};

template <class Key, class Value>
struct Wire<Dict<Key, Value>> {
    template <class T>
    static void take(const Channel& channel, T& value) {
        for (long long count = channel.take(); count > 0; count--) {
            typename T::key_type key;
            Wire<Key>::take(channel, key);
            Wire<Value>::take(channel, value[key]);
        }
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        Wire<Set<Tuple<Key, Value>>>::put(channel, value);
    }
};

template <class Item>
struct Wire<Optional<Item>> {
    template <class T>
    static void take(const Channel& channel, T& value) {
        if (channel.take()) Wire<Item>::take(channel, value.emplace());
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        channel.put(value.has_value());
        if (value) Wire<Item>::put(channel, *value);
    }
};

#if DICE_JUDGE_IS_RICH
template <class... Parts>
struct Wire<Tuple<Parts...>> {
    template <class T>
    static void take(const Channel& channel, T& value) {
        std::apply([&](auto&... parts) { (Wire<Parts>::take(channel, parts), ...); }, value);
    }

    template <class T>
    static void put(const Channel& channel, const T& value) {
        std::apply([&](const auto&... parts) { (Wire<Parts>::put(channel, parts), ...); }, value);
    }
};

// A parameter gets the container that it declares. If the function is a template or is overloaded, it gets the stub's.
template <int index, class... A, class = std::enable_if_t<(index < sizeof...(A))>>
std::tuple_element_t<index, std::tuple<A...>> pick(Types<A...>*);
template <int index, class Usual, class C = Class>
auto parameter(int) -> decltype(dice_judge_adapter::pick<index>(C::parameters(0)));
template <int index, class Usual, class C = Class>
auto parameter(long) -> decltype(dice_judge_adapter::pick<index>(parameters_of(0, &C::DICE_JUDGE_METHOD)));
template <int index, class Usual>
Usual parameter(...);
template <int index, class Usual>
using Parameter = decltype(dice_judge_adapter::parameter<index, Usual>(0));
#endif

template <class Int>
struct Input {
    DICE_JUDGE_FIELDS
};

// The bits of the declared exceptions that a call has thrown, and what it said.
struct Raised {
    long long bits = 0;
    char text[400];

    template <class Error>
    void note(const Error& error, const char* name, long long its_bits) {
        bits = its_bits;
        __builtin_snprintf(text, sizeof text, "0 %s: %s", name, error.what());
    }

    void put(const Channel& channel) const {
        channel.put(bits);
        if (!bits) return;
        channel.put(__builtin_strlen(text));
        for (const char* letter = text; *letter; letter++) channel.put(static_cast<unsigned char>(*letter));
    }
};

// Arguments are moved in, so that a benchmark does not time a copy, unless the method takes references.
// With a long for the first parameter, they never are.
template <class C, class... A>
auto call(int, C& object, A&... args) -> std::decay_t<decltype(object.DICE_JUDGE_METHOD(static_cast<A&&>(args)...))> {
    return object.DICE_JUDGE_METHOD(static_cast<A&&>(args)...);
}
template <class C, class... A>
auto call(long, C& object, A&... args) {
    return object.DICE_JUDGE_METHOD(args...);
}

// Whether the method takes these arguments. If it takes only wider numbers, it gets those.
template <class In, class C = Class>
auto fits(In& in, C* object) -> decltype(object->DICE_JUDGE_METHOD(DICE_JUDGE_EACH_FIELD), std::true_type());
template <class In>
std::false_type fits(In&, const void*);
template <class In>
constexpr bool suits = decltype(dice_judge_adapter::fits(*static_cast<In*>(nullptr), static_cast<Class*>(nullptr)))::value;
constexpr bool widened = !suits<Input<int>> && suits<Input<long long>>;

template <class Call>
auto or_none(Call call) {
    if constexpr (std::is_void_v<decltype(call())>) return call(), None();
    else return call();
}

template <class In>
long long run(const Channel& channel, long long count) {
    In* inputs = new In[count];
    for (long long i = 0; i < count; i++) {
        In& in = inputs[i];
        DICE_JUDGE_TAKE_FIELDS
    }
    auto once = [](In& in) {
        Class* object = new Class();  // It is on the heap, since members are often large arrays.
        auto result = dice_judge_adapter::or_none(
            [&] { return dice_judge_adapter::call(DICE_JUDGE_HOW, *object, DICE_JUDGE_EACH_FIELD); });
        delete object;
        return result;
    };
    auto* results = new decltype(once(*inputs))[count];
    Raised* raised = DICE_JUDGE_MAY_RAISE ? new Raised[count] : nullptr;
    long long start = channel.now();
    for (long long i = 0; i < count; i++) {
        DICE_JUDGE_TRY { results[i] = once(inputs[i]); } DICE_JUDGE_CATCHES
    }
    long long elapsed = channel.now() - start;
    for (long long i = 0; i < count; i++) {
        if (raised) raised[i].put(channel);
        if (raised && raised[i].bits) continue;
        Wire<DICE_JUDGE_RETURNS>::put(channel, results[i]);
        DICE_JUDGE_PUT_CHANGED
    }
    delete[] raised;
    delete[] results;
    delete[] inputs;
    return elapsed;
}

extern "C" __attribute__((visibility("default"))) long long dice_judge_run(const Channel* channel, long long count) {
    return run<Input<std::conditional_t<widened, long long, int>>>(*channel, count);
}

}  // namespace dice_judge_adapter
