# refuse(<misuse> <regular expression for its error> <right spelling>), over operands.hpp.

# Where no static_assert can speak, GCC and Clang have their own words.
set(no_overload "no match|no viable|cannot convert|could not convert")
set(undeclared "not declared|undeclared")

# Axes and indices
refuse("x[0.5]" "never a float or a bool" "x[0]")
refuse("x[true]" "never a float or a bool" "x[1U]")
refuse("x[y[0]]" "never a float or a bool" "x[labels[0]]")
refuse("x[{}]" "${no_overload}" "x[{0}]")
refuse("x(0, 1.0F)" "never a float or a bool" "x(0, 1)")
refuse("x.flip({})" "${no_overload}" "x.flip(-1)")
refuse("x.reshape({2, 1.5L})" "never a float or a bool" "x.reshape({2, 3UL})")
refuse("x.slice(ndv::range(3))" "no one-argument form" "x.slice(ndv::range(0, 3))")
refuse("x.transpose(0, 1)" "${no_overload}|too many arguments" "x.swap_axes(0, 1)")
refuse("matrix(0)" "one index per axis" "matrix(0, 0)")
refuse("matrix.at(0, 0, 0)" "more indices than" "matrix.at(0, 0)")
refuse("matrix.with_rank<3>()" "cannot change a rank" "matrix.unsqueeze(0).with_rank<3>()")
refuse("float p = matrix[0]" "${no_overload}" "float p = matrix[0][0]")

# Element types
refuse("ndv::float16 h = 1.0F" "${no_overload}|non-scalar" "float f = ndv::float16(1.0F)")
refuse("y = read_only" "${no_overload}" "read_only = y")
refuse("words.reinterpret<char>()" "cannot be reinterpreted" "x.reinterpret<char>()")
refuse("words.bytes()" "no flat bytes" "words.span()")
refuse("ndv::cast<float>(spectrum)" "cast only to complex" "ndv::cast<std::complex<double>>(x)")
refuse("ndv::copy_into(x, labels)" "use cast_into" "ndv::cast_into(x, labels)")
refuse("ndv::copy_into(x, any)" "call as<T>" "ndv::copy_into(x, any.as<float>())")
refuse("any.visit([](auto) {})" "list the types" "any.visit<float>([](auto) {})")
refuse("ndv::Tensor<bool>(std::vector<bool>(2), {2})" "packs its bits" "ndv::zeros<bool>({2})")
refuse("ndv::Tensor<float> t({2, 3})" "${no_overload}" "ndv::Tensor<float> t({2, 3}, {2})")

# Assignment
refuse("x = 1.0F" "named view takes no scalar" "x.item() = 1.0F")
refuse("x += 1" "named view takes no" "x[0] += 1")
refuse("labels |= 1" "named view takes no" "labels[0] |= 1")
refuse("tensor *= 2" "named view takes no" "tensor[0] *= 2")
refuse("tensor = 1.0F" "named Tensor takes no scalar" "ndv::fill(tensor, 1.0F)")
refuse("x[0] = y" "copy_into" "x[0] = y[0]")
refuse("matrix[0] = matrix[1]" "use copy_into" "ndv::copy_into(matrix[0], matrix[1])")
refuse("read_only[0] = 1.0F" "read-only" "ndv::clone(read_only)[0] = 1.0F")
refuse("x.broadcast_to({2})[0] += 1" "read-only" "float p = x.broadcast_to({2})[0]")
refuse("ndv::fill(read_only, 0)" "read-only" "ndv::fill(x, 0)")
refuse("any[0] = any[1]" "${no_overload}|discards qualifiers" "any = any[1]")
refuse("std::sort(x.begin(), x.end())" "${no_overload}|discards qualifiers" "std::ranges::sort(x.flat())")
refuse("std::ranges::reverse(matrix)" "${no_overload}" "std::ranges::reverse(matrix[0])")

# Lifetimes
refuse("ndv::TensorView(std::vector<float>(2), {2})" "temporary container" "ndv::TensorView(buffer, {2})")
refuse("read_only = std::array<float, 2>()" "temporary container" "read_only = buffer")
refuse("x = temporary()" "temporary Tensor would dangle" "x = tensor")
refuse("read_only = temporary()[0]" "temporary Tensor would dangle" "read_only = tensor[0]")
refuse("any = temporary()" "temporary Tensor would dangle" "any = tensor")
refuse("any = temporary<ndv::AnyTensor>()" "temporary Tensor would dangle" "any = any_tensor")
refuse("temporary().span()" "span of a temporary" "tensor.span()")
refuse("temporary().bytes()" "bytes of a temporary" "tensor.bytes()")
refuse("tensor = tensor[0]" "cannot keep a view" "tensor = tensor.select(0, 0)")
refuse("any_tensor = any" "cannot keep a view" "any_tensor = ndv::clone(any)")
refuse("ndv::CooView({4}, labels, temporary())" "sparse view of a temporary" "ndv::CooView({4}, labels, tensor)")
refuse("ndv::CsrView<float> v = ndv::to_csr(x); v = ndv::to_csr(y)" "temporary sparse tensor" "auto s = ndv::to_csr(x); s = ndv::to_csr(y)")
refuse("ndv::to_csr(x).transpose()" "needs a copy" "ndv::to_coo(x).transpose()")

# What only [[clang::lifetimebound]] sees
if(COMPILER_ID MATCHES Clang)
  set(dangles "will be destroyed|stack memory")
  refuse("ndv::TensorView<float> v = temporary()" "${dangles}" "auto t = temporary()[0]")
  refuse("ndv::AnyView v = temporary<ndv::AnyTensor>()" "${dangles}" "ndv::AnyView v = any_tensor")
  refuse("auto v = temporary().view()" "${dangles}" "auto v = tensor.view()")
  refuse("float* p = temporary().data()" "${dangles}" "float* p = tensor[0].data()")
  refuse("float& r = temporary().item()" "${dangles}" "float r = temporary().item()")
  refuse("float& r = temporary()(0)" "${dangles}" "float& r = tensor[0](0)")
  refuse("[] { auto t = temporary(); return t[0]; }" "${dangles}" "[] { return temporary()[0]; }")
endif()

# Operations
refuse("ndv::softmax(x, 0.7F)" "options go in braces" "ndv::softmax(x, {.temperature = 0.7})")
refuse("ndv::argmax(x, true)" "never a float or a bool" "ndv::argmax(x, labels[0])")
refuse("ndv::argmax(x, {})" "${no_overload}" "ndv::argmax(x, 0, {})")
refuse("ndv::softmax(any)" "call as<T>" "ndv::softmax(any.as<float>())")
refuse("ndv::softmax(labels)" "use cast<float>" "ndv::softmax(ndv::cast<float>(labels))")
refuse("ndv::argmax(spectrum)" "no order" "ndv::argmax(spectrum.reinterpret<float>())")
refuse("ndv::softmax_into(read_only, x)" "output is read-only" "ndv::softmax_into(x, read_only)")
refuse("ndv::softmax_into(labels, x)" "input's element type" "ndv::softmax_into(tensor, x)")
refuse("ndv::argmax_into(y, x, 0)" "view of integers" "ndv::argmax_into(labels, x, 0)")

# Element-wise operations and reductions
refuse("ndv::add(x, labels)" "different element types" "ndv::add(x, ndv::cast<float>(labels))")
refuse("ndv::greater_into(y, x, 0)" "result's element type" "ndv::add_into(y, x, 0)")
refuse("ndv::exp(labels)" "use cast<float>" "ndv::exp(x)")
refuse("ndv::where(x, x, 0)" "must hold bool" "ndv::where(ndv::less(x, 1), x, 0)")
refuse("ndv::take(x, y)" "indices are integers" "ndv::take(x, labels)")
foreach(name IN ITEMS add subtract multiply divide power mod fmod)
  # A warning, and so at the caller's line.
  refuse("ndv::${name}(labels, 255.F)" "use cast<float>" "ndv::${name}(labels, 255)")
  refuse("ndv::${name}_into(labels, 2.0, labels)" "use cast<float>" "ndv::${name}_into(x, 2.0, x)")
endforeach()
refuse("ndv::sum(x, 0.5)" "${no_overload}" "ndv::sum(x, {0})")

# Argument-dependent lookup finds no operation
refuse("softmax(x)" "${undeclared}" "using ndv::softmax; softmax(x)")
refuse("argmax(tensor, 0)" "${undeclared}" "ndv::argmax(tensor, 0)")
refuse("fill(x, 0)" "${undeclared}" "ndv::fill(x, 0)")
refuse("cast_into(x, any)" "${undeclared}" "ndv::cast_into(x, any)")
