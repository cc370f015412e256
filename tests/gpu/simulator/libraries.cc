// cuDNN's convolutions and cuBLAS's matrix product, in plain loops.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include <array>
#include <cstring>
#include <vector>

#include "tests/gpu/simulator/simulator.h"

// Two spatial axes are kept as three, the first of size 1.
using Five = std::array<int, 5>;

struct cudnnContext {
  cudaStream_t stream;
};
struct cublasContext : cudnnContext {};
struct cudnnTensorStruct {
  bool half;
  Five dims;
  Five strides;
};
struct cudnnFilterStruct : cudnnTensorStruct {};
struct cudnnConvolutionStruct {
  Five padding;
  Five strides;
  Five dilation;
  bool flips;
};

namespace {

using mlcomply::testing::simulator::Enqueue;

// Algorithm 1 needs this much workspace, and the algorithms above it are not supported.
constexpr size_t kWorkspaceBytes = 1000;

float Get(bool half, const void* array, int64_t i) {
  return half ? __half2float(static_cast<const __half*>(array)[i]) : static_cast<const float*>(array)[i];
}

void Put(bool half, void* array, int64_t i, float value) {
  half ? void(static_cast<__half*>(array)[i] = __float2half(value))
       : void(static_cast<float*>(array)[i] = value);
}

Five Spatial(const int* values, int count, int filler) {
  return {0, 0, count == 3 ? values[0] : filler, values[count - 2], values[count - 1]};
}

Five Widened(const int* values, int rank, int filler) {
  Five five = Spatial(values + 2, rank - 2, filler);
  std::copy_n(values, 2, five.begin());
  return five;
}

template <class Visit>
void ForEach(const Five& dims, const Visit& visit) {
  Five at{};
  for (at[0] = 0; at[0] < dims[0]; ++at[0])
    for (at[1] = 0; at[1] < dims[1]; ++at[1])
      for (at[2] = 0; at[2] < dims[2]; ++at[2])
        for (at[3] = 0; at[3] < dims[3]; ++at[3])
          for (at[4] = 0; at[4] < dims[4]; ++at[4]) visit(at);
}

// A tensor as floats: read from the device, or zeros that are then written to it.
struct Operand {
  Operand(const cudnnTensorStruct& description, const void* memory, bool is_output) : tensor(description) {
    Five last = tensor.dims;
    for (int& extent : last) --extent;
    values.resize(Offset(last) + 1);
    if (!is_output)
      ForEach(tensor.dims,
              [&](const Five& at) { values[Offset(at)] = Get(tensor.half, memory, Offset(at)); });
  }

  int64_t Offset(const Five& at) const {
    int64_t offset = 0;
    for (int axis = 0; axis < 5; ++axis) offset += int64_t{at[axis]} * tensor.strides[axis];
    return offset;
  }

  cudnnTensorStruct tensor;
  std::vector<float> values;
};

// x, w and y, of which number `output` is written.
struct Convolution {
  std::array<cudnnTensorStruct, 3> tensors;
  std::array<const void*, 3> memory;
  cudnnConvolutionStruct geometry;
  int output;

  int Position(const Five& y, const Five& w, int axis) const {
    const int tap = geometry.flips ? tensors[1].dims[axis] - 1 - w[axis] : w[axis];
    return y[axis] * geometry.strides[axis] - geometry.padding[axis] + tap * geometry.dilation[axis];
  }

  bool IsConsistent() const {
    const auto& [x, w, y] = tensors;
    bool fits = x.dims[0] == y.dims[0] && x.dims[1] == w.dims[1] && y.dims[1] == w.dims[0] &&
                x.half == w.half && x.half == y.half;
    for (int axis = 2; axis < 5; ++axis) {
      const int spare =
          x.dims[axis] + 2 * geometry.padding[axis] - (w.dims[axis] - 1) * geometry.dilation[axis] - 1;
      fits = fits && y.dims[axis] == spare / geometry.strides[axis] + 1;
    }
    return fits;
  }

  void operator()() const {
    std::array<Operand, 3> all = {Operand(tensors[0], memory[0], output == 0),
                                  Operand(tensors[1], memory[1], output == 1),
                                  Operand(tensors[2], memory[2], output == 2)};
    const Five window = {1, 1, tensors[1].dims[2], tensors[1].dims[3], tensors[1].dims[4]};
    ForEach(tensors[2].dims, [&](const Five& y_at) {
      ForEach(window, [&](Five w_at) {
        w_at[0] = y_at[1];
        Five x_at{y_at[0]};
        for (int axis = 2; axis < 5; ++axis) {
          x_at[axis] = Position(y_at, w_at, axis);
          if (x_at[axis] < 0 || x_at[axis] >= tensors[0].dims[axis]) return;
        }
        float* x = &all[0].values[all[0].Offset(x_at)];
        float* w = &all[1].values[all[1].Offset(w_at)];
        float& y = all[2].values[all[2].Offset(y_at)];
        for (int c = 0; c < tensors[0].dims[1]; ++c, x += tensors[0].strides[1], w += tensors[1].strides[1]) {
          output == 2 ? y += *x * *w : (output == 1 ? * w += * x* y : * x += *w * y);
        }
      });
    });
    const Operand& result = all[output];
    ForEach(result.tensor.dims, [&](const Five& at) {
      Put(result.tensor.half, const_cast<void*>(memory[output]), result.Offset(at),
          result.values[result.Offset(at)]);
    });
  }
};

cudnnStatus_t WorkspaceOf(int algorithm, size_t* bytes) {
  *bytes = algorithm * kWorkspaceBytes;
  return algorithm <= 1 ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
}

// Like the real one, it leaves rubbish in the workspace.
cudnnStatus_t Run(cudnnHandle_t handle, const Convolution& work, const void* alpha, const void* beta,
                  int algorithm, void* workspace, size_t bytes) {
  if (algorithm > 1 || Get(false, alpha, 0) != 1 || Get(false, beta, 0) != 0)
    return CUDNN_STATUS_NOT_SUPPORTED;
  if (!work.IsConsistent() || bytes < algorithm * kWorkspaceBytes) return CUDNN_STATUS_BAD_PARAM;
  Enqueue(handle->stream, [=] {
    work();
    if (bytes >= kWorkspaceBytes) std::memset(workspace, 0xFF, kWorkspaceBytes);
  });
  return CUDNN_STATUS_SUCCESS;
}

template <class Status, class T>
Status Create(T** object) {
  *object = new T{};
  return {};
}

template <class Status, class T>
Status Destroy(T* object) {
  delete object;
  return {};
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are NVIDIA's.

const char* cudnnGetErrorString(cudnnStatus_t status) {
  return status == CUDNN_STATUS_NOT_SUPPORTED ? "not supported" : "bad parameter";
}
const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "invalid value"; }
cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) { return Create<cudnnStatus_t>(handle); }
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) { return Destroy<cudnnStatus_t>(handle); }
cudnnStatus_t cudnnCreateTensorDescriptor(cudnnTensorDescriptor_t* tensor) {
  return Create<cudnnStatus_t>(tensor);
}
cudnnStatus_t cudnnDestroyTensorDescriptor(cudnnTensorDescriptor_t tensor) {
  return Destroy<cudnnStatus_t>(tensor);
}
cudnnStatus_t cudnnCreateFilterDescriptor(cudnnFilterDescriptor_t* filter) {
  return Create<cudnnStatus_t>(filter);
}
cudnnStatus_t cudnnDestroyFilterDescriptor(cudnnFilterDescriptor_t filter) {
  return Destroy<cudnnStatus_t>(filter);
}
cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t* convolution) {
  return Create<cudnnStatus_t>(convolution);
}
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t convolution) {
  return Destroy<cudnnStatus_t>(convolution);
}
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t /*convolution*/,
                                          cudnnMathType_t /*math*/) {
  return {};
}
cublasStatus_t cublasCreate(cublasHandle_t* handle) { return Create<cublasStatus_t>(handle); }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { return Destroy<cublasStatus_t>(handle); }
cublasStatus_t cublasSetWorkspace(cublasHandle_t /*handle*/, void* /*workspace*/, size_t /*bytes*/) {
  return {};
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return {};
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return {};
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorDescriptor_t tensor, cudnnDataType_t type, int rank,
                                         const int* dims, const int* strides) {
  *tensor = {type == CUDNN_DATA_HALF, Widened(dims, rank, 1), Widened(strides, rank, 0)};
  return {};
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int* dims) {
  *filter = {{type == CUDNN_DATA_HALF, Widened(dims, rank, 1), {}}};
  int stride = 1;
  for (const int axis : format == CUDNN_TENSOR_NHWC ? Five{1, 4, 3, 2, 0} : Five{4, 3, 2, 1, 0}) {
    filter->strides[axis] = stride;
    stride *= filter->dims[axis];
  }
  return {};
}

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int count,
                                              const int* padding, const int* strides, const int* dilation,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t /*compute*/) {
  *convolution = {Spatial(padding, count, 0), Spatial(strides, count, 1), Spatial(dilation, count, 1),
                  mode == CUDNN_CONVOLUTION};
  return {};
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t, cudnnTensorDescriptor_t,
                                                      cudnnFilterDescriptor_t, cudnnConvolutionDescriptor_t,
                                                      cudnnTensorDescriptor_t,
                                                      cudnnConvolutionFwdAlgo_t algorithm, size_t* bytes) {
  return WorkspaceOf(algorithm, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(
    cudnnHandle_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnTensorDescriptor_t, cudnnConvolutionBwdDataAlgo_t algorithm, size_t* bytes) {
  return WorkspaceOf(algorithm, bytes);
}

cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(
    cudnnHandle_t, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t, cudnnConvolutionDescriptor_t,
    cudnnFilterDescriptor_t, cudnnConvolutionBwdFilterAlgo_t algorithm, size_t* bytes) {
  return WorkspaceOf(algorithm, bytes);
}

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void* alpha,
                                      cudnnTensorDescriptor_t x_tensor, const void* x,
                                      cudnnFilterDescriptor_t filter, const void* w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void* workspace, size_t bytes,
                                      const void* beta, cudnnTensorDescriptor_t y_tensor, void* y) {
  return Run(handle, {{*x_tensor, *filter, *y_tensor}, {x, w, y}, *convolution, 2}, alpha, beta, algorithm,
             workspace, bytes);
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void* alpha,
                                           cudnnFilterDescriptor_t filter, const void* w,
                                           cudnnTensorDescriptor_t y_tensor, const void* dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void* workspace,
                                           size_t bytes, const void* beta, cudnnTensorDescriptor_t x_tensor,
                                           void* dx) {
  return Run(handle, {{*x_tensor, *filter, *y_tensor}, {dx, w, dy}, *convolution, 0}, alpha, beta, algorithm,
             workspace, bytes);
}

cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void* alpha,
                                             cudnnTensorDescriptor_t x_tensor, const void* x,
                                             cudnnTensorDescriptor_t y_tensor, const void* dy,
                                             cudnnConvolutionDescriptor_t convolution,
                                             cudnnConvolutionBwdFilterAlgo_t algorithm, void* workspace,
                                             size_t bytes, const void* beta, cudnnFilterDescriptor_t filter,
                                             void* dw) {
  return Run(handle, {{*x_tensor, *filter, *y_tensor}, {x, dw, dy}, *convolution, 1}, alpha, beta, algorithm,
             workspace, bytes);
}

// Matrices are column-major.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t a_operation,
                            cublasOperation_t b_operation, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                            int ldb, const void* beta, void* c, cudaDataType c_type, int ldc,
                            cublasComputeType_t /*compute*/, cublasGemmAlgo_t /*algorithm*/) {
  const bool a_plain = a_operation == CUBLAS_OP_N;
  const bool b_plain = b_operation == CUBLAS_OP_N;
  if (lda < (a_plain ? m : k) || ldb < (b_plain ? k : n) || ldc < m || a_type != b_type || a_type != c_type)
    return CUBLAS_STATUS_INVALID_VALUE;
  Enqueue(handle->stream,
          [=, half = c_type == CUDA_R_16F, factor = Get(false, alpha, 0), kept = Get(false, beta, 0)] {
            for (int64_t i = 0; i < m; ++i) {
              for (int64_t j = 0; j < n; ++j) {
                float sum = 0;
                for (int64_t l = 0; l < k; ++l)
                  sum += Get(half, a, a_plain ? i + l * lda : l + i * lda) *
                         Get(half, b, b_plain ? l + j * ldb : j + l * ldb);
                Put(half, c, i + j * ldc, factor * sum + (kept == 0 ? 0 : kept * Get(half, c, i + j * ldc)));
              }
            }
          });
  return {};
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
