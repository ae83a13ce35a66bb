// NumPy's argmax, called as a bound method from an embedded interpreter, so no bytecode runs.
#include <Python.h>
#include <dlfcn.h>

#include <memory>
#include <stdexcept>

#include "peers/implementation.hpp"

namespace bench {
namespace {

using Object = std::shared_ptr<PyObject>;

PyObject* checked(PyObject* result) {
  if (result == nullptr) {
    PyErr_Print();
    throw std::runtime_error("a call into NumPy failed");
  }
  return result;
}

Object own(PyObject* result) { return {checked(result), Py_DecRef}; }

void start_python() {
  // NumPy's extensions expect Python's symbols to be global, and this module was loaded as local.
  dlopen(NDVIEW_BENCH_PYTHON_LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  PyConfig_SetBytesString(&config, &config.program_name, NDVIEW_BENCH_PYTHON);
  const PyStatus status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  if (PyStatus_Exception(status) != 0) {
    throw std::runtime_error("cannot start " NDVIEW_BENCH_PYTHON);
  }
}

PyObject* numpy() {
  static PyObject* const module = [] {
    start_python();
    return checked(PyImport_ImportModule("numpy"));
  }();
  return module;
}

const char* type_name(DType dtype) {
  switch (dtype) {
    case DType::f32:
      return "float32";
    case DType::f64:
      return "float64";
    case DType::f16:
      return "float16";
    case DType::i8:
      return "int8";
    case DType::u8:
      return "uint8";
    case DType::i32:
      return "int32";
    case DType::bf16:
      break;
  }
  return nullptr;
}

Object wrap(void* data, std::size_t bytes, const char* type, const Shape& shape) {
  PyObject* const module = numpy();
  const Object extents = own(PyList_New(0));
  for (const Index extent : shape) {
    PyList_Append(extents.get(), own(PyLong_FromLongLong(extent)).get());
  }
  const Object memory = own(PyMemoryView_FromMemory(static_cast<char*>(data),
                                                    static_cast<Py_ssize_t>(bytes), PyBUF_WRITE));
  return own(PyObject_CallMethod(module, "ndarray", "OsO", extents.get(), type, memory.get()));
}

Call prepare(const Task& task) {
  const char* const type = type_name(task.dtype);
  if (task.op != Op::argmax || type == nullptr) {
    return {};
  }
  const Object x = wrap(task.input, task.bytes(task.size()), type, task.shape);
  const Object out =
      wrap(task.indices, static_cast<std::size_t>(task.output_size()) * sizeof(Index), "int64",
           task.output_shape());
  return [argmax = own(PyObject_GetAttrString(x.get(), "argmax")),
          axis_and_out = own(Py_BuildValue("iO", task.axis, out.get()))] {
    Py_DecRef(checked(PyObject_CallObject(argmax.get(), axis_and_out.get())));
  };
}

std::string version() {
  return PyUnicode_AsUTF8(own(PyObject_GetAttrString(numpy(), "__version__")).get());
}

}  // namespace

const Implementation bench_peer{.prepare = prepare, .version = version};

}  // namespace bench
