// The compiler reads this after the submission. writing.py fills in the DICE_JUDGE_ words.
#include <type_traits>
DICE_JUDGE_INCLUDES

namespace dice_judge_adapter {

struct Channel {  // driver.cpp has the same.
    long long (*take)();
    void (*put)(long long);
    long long (*now)();
};

DICE_JUDGE_FORWARDER
using Class = DICE_JUDGE_CLASS;
using Declared = DICE_JUDGE_RETURNS;

template <class Int>
struct Input {
    DICE_JUDGE_FIELDS
};

template <class T>
void take(const Channel& channel, T& value) {
    long long number = channel.take();
    if constexpr (std::is_floating_point_v<T>) {
        __builtin_memcpy(&value, &number, sizeof number);
    } else if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(number);
    } else {
        value = T(number, typename T::value_type());
        for (long long i = 0; i < number; i++) {
            typename T::value_type item;
            dice_judge_adapter::take(channel, item);
            value[i] = item;
        }
    }
}

template <class... T>
void take_all(const Channel& channel, T&... values) {
    (dice_judge_adapter::take(channel, values), ...);
}

// Wider numbers are fine (`#define int long long`); another kind of value is not.
template <class As, class T>
void put(const Channel& channel, const T& value) {
    if constexpr (std::is_same_v<As, double>) {
        static_assert(std::is_floating_point_v<T>);
        double real = value;
        long long bits;
        __builtin_memcpy(&bits, &real, sizeof bits);
        channel.put(bits);
    } else if constexpr (std::is_same_v<As, char>) {
        static_assert(std::is_same_v<T, char>);
        channel.put(static_cast<unsigned char>(value));
    } else if constexpr (std::is_integral_v<As>) {
        static_assert(std::is_integral_v<T> && std::is_same_v<As, bool> == std::is_same_v<T, bool>);
        channel.put(static_cast<long long>(value));
    } else {
        channel.put(value.size());
        for (const typename T::value_type& item : value) dice_judge_adapter::put<typename As::value_type>(channel, item);
    }
}

// Arguments are moved in, so that a benchmark does not time a copy, unless the method takes references.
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

template <class In>
long long run(const Channel& channel, long long count) {
    In* inputs = new In[count];
    for (long long i = 0; i < count; i++) {
        In& in = inputs[i];
        dice_judge_adapter::take_all(channel, DICE_JUDGE_EACH_FIELD);
    }
    auto once = [](In& in) {
        Class* object = new Class();  // It is on the heap, since members are often large arrays.
        auto result = dice_judge_adapter::call(0, *object, DICE_JUDGE_EACH_FIELD);
        delete object;
        return result;
    };
    auto* results = new decltype(once(*inputs))[count];
    long long start = channel.now();
    for (long long i = 0; i < count; i++) results[i] = once(inputs[i]);
    long long elapsed = channel.now() - start;
    for (long long i = 0; i < count; i++) dice_judge_adapter::put<Declared>(channel, results[i]);
    delete[] results;
    delete[] inputs;
    return elapsed;
}

extern "C" __attribute__((visibility("default"))) long long dice_judge_run(const Channel* channel, long long count) {
    return run<Input<std::conditional_t<widened, long long, int>>>(*channel, count);
}

}  // namespace dice_judge_adapter
