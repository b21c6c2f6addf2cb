/* What the stand-in for CUDA's runtime asks of a file of kernels that was compiled for the host (C++). */
#ifndef TESTS_RUN_CUDA_STAND_IN_H
#define TESTS_RUN_CUDA_STAND_IN_H

#include <functional>
#include <tuple>
#include <vector>

/* One thread of a launch, with a copy of the arguments. */
struct bound_kernel {
    std::function<void()> thread;
    std::vector<const void *> pointers;
};

/* Each kernel K is exported as `extern "C" bound_kernel bind_K(void **arguments)`. */
using kernel_binder = bound_kernel (*)(void **arguments);

template <typename Parameter> Parameter take_argument(void **&arguments, bound_kernel &bound)
{
    const Parameter value = *static_cast<Parameter *>(*arguments++);
    if constexpr (std::is_pointer_v<Parameter>)
        bound.pointers.push_back(value);
    return value;
}

template <typename... Parameters> bound_kernel bind_arguments(void (*kernel)(Parameters...), void **arguments)
{
    bound_kernel bound;
    const std::tuple<Parameters...> values{take_argument<Parameters>(arguments, bound)...};
    bound.thread = [=] { std::apply(kernel, values); };
    return bound;
}

#endif
