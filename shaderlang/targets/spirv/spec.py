"""The numbers of the SPIR-V specification that this compiler uses. A test holds them to Khronos' grammar."""

from shaderlang.ir import types

MAGIC = 0x07230203

#: SL lists the formats in SPIR-V's order.
IMAGE_FORMATS = {name: number for number, name in enumerate(["unknown", *types.IMAGE_FORMATS])}


class Op:
    SourceContinued = 2
    Source = 3
    Name = 5
    MemberName = 6
    String = 7
    Line = 8
    Extension = 10
    ExtInstImport = 11
    ExtInst = 12
    MemoryModel = 14
    EntryPoint = 15
    ExecutionMode = 16
    Capability = 17
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeMatrix = 24
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    TypePointer = 32
    TypeFunction = 33
    ConstantTrue = 41
    ConstantFalse = 42
    Constant = 43
    ConstantComposite = 44
    ConstantNull = 46
    SpecConstantTrue = 48
    SpecConstantFalse = 49
    SpecConstant = 50
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    FunctionCall = 57
    Variable = 59
    Load = 61
    Store = 62
    AccessChain = 65
    ArrayLength = 68
    Decorate = 71
    MemberDecorate = 72
    VectorExtractDynamic = 77
    VectorInsertDynamic = 78
    VectorShuffle = 79
    CompositeConstruct = 80
    CompositeExtract = 81
    CompositeInsert = 82
    CopyObject = 83
    Transpose = 84
    SampledImage = 86
    ImageSampleImplicitLod = 87
    ImageSampleExplicitLod = 88
    ImageSampleDrefImplicitLod = 89
    ImageSampleDrefExplicitLod = 90
    ImageFetch = 95
    ImageGather = 96
    ImageRead = 98
    ImageWrite = 99
    Image = 100
    ImageQuerySizeLod = 103
    ImageQuerySize = 104
    ImageQueryLevels = 106
    ConvertFToU = 109
    ConvertFToS = 110
    ConvertSToF = 111
    ConvertUToF = 112
    FConvert = 115
    Bitcast = 124
    SNegate = 126
    FNegate = 127
    IAdd = 128
    FAdd = 129
    ISub = 130
    FSub = 131
    IMul = 132
    FMul = 133
    UDiv = 134
    SDiv = 135
    FDiv = 136
    UMod = 137
    FMod = 141
    VectorTimesScalar = 142
    MatrixTimesScalar = 143
    VectorTimesMatrix = 144
    MatrixTimesVector = 145
    MatrixTimesMatrix = 146
    Dot = 148
    Any = 154
    All = 155
    IsNan = 156
    IsInf = 157
    LogicalEqual = 164
    LogicalNotEqual = 165
    LogicalOr = 166
    LogicalAnd = 167
    LogicalNot = 168
    Select = 169
    IEqual = 170
    INotEqual = 171
    UGreaterThan = 172
    SGreaterThan = 173
    UGreaterThanEqual = 174
    SGreaterThanEqual = 175
    ULessThan = 176
    SLessThan = 177
    ULessThanEqual = 178
    SLessThanEqual = 179
    FOrdEqual = 180
    FUnordNotEqual = 183
    FOrdLessThan = 184
    FOrdGreaterThan = 186
    FOrdLessThanEqual = 188
    FOrdGreaterThanEqual = 190
    ShiftRightLogical = 194
    ShiftRightArithmetic = 195
    ShiftLeftLogical = 196
    BitwiseOr = 197
    BitwiseXor = 198
    BitwiseAnd = 199
    Not = 200
    BitFieldInsert = 201
    BitFieldSExtract = 202
    BitFieldUExtract = 203
    BitReverse = 204
    BitCount = 205
    DPdx = 207
    DPdy = 208
    Fwidth = 209
    DPdxFine = 210
    DPdyFine = 211
    FwidthFine = 212
    DPdxCoarse = 213
    DPdyCoarse = 214
    FwidthCoarse = 215
    EmitVertex = 218
    EndPrimitive = 219
    ControlBarrier = 224
    AtomicLoad = 227
    AtomicStore = 228
    AtomicExchange = 229
    AtomicCompareExchange = 230
    AtomicIAdd = 234
    AtomicISub = 235
    AtomicSMin = 236
    AtomicUMin = 237
    AtomicSMax = 238
    AtomicUMax = 239
    AtomicAnd = 240
    AtomicOr = 241
    AtomicXor = 242
    Phi = 245
    LoopMerge = 246
    SelectionMerge = 247
    Label = 248
    Branch = 249
    BranchConditional = 250
    Switch = 251
    Kill = 252
    Return = 253
    ReturnValue = 254
    Unreachable = 255
    GroupNonUniformElect = 333
    GroupNonUniformAll = 334
    GroupNonUniformAny = 335
    GroupNonUniformBroadcast = 337
    GroupNonUniformBroadcastFirst = 338
    GroupNonUniformBallot = 339
    GroupNonUniformShuffle = 345
    GroupNonUniformIAdd = 349
    GroupNonUniformFAdd = 350
    GroupNonUniformIMul = 351
    GroupNonUniformFMul = 352
    GroupNonUniformSMin = 353
    GroupNonUniformUMin = 354
    GroupNonUniformFMin = 355
    GroupNonUniformSMax = 356
    GroupNonUniformUMax = 357
    GroupNonUniformFMax = 358
    TerminateInvocation = 4416


class Glsl:
    RoundEven = 2
    Trunc = 3
    FAbs = 4
    SAbs = 5
    FSign = 6
    SSign = 7
    Floor = 8
    Ceil = 9
    Fract = 10
    Radians = 11
    Degrees = 12
    Sin = 13
    Cos = 14
    Tan = 15
    Asin = 16
    Acos = 17
    Atan = 18
    Sinh = 19
    Cosh = 20
    Tanh = 21
    Asinh = 22
    Acosh = 23
    Atanh = 24
    Atan2 = 25
    Pow = 26
    Exp = 27
    Log = 28
    Exp2 = 29
    Log2 = 30
    Sqrt = 31
    InverseSqrt = 32
    Determinant = 33
    MatrixInverse = 34
    ModfStruct = 36
    FMin = 37
    UMin = 38
    SMin = 39
    FMax = 40
    UMax = 41
    SMax = 42
    FClamp = 43
    UClamp = 44
    SClamp = 45
    FMix = 46
    Step = 48
    SmoothStep = 49
    Fma = 50
    FrexpStruct = 52
    Ldexp = 53
    PackSnorm4x8 = 54
    PackUnorm4x8 = 55
    PackSnorm2x16 = 56
    PackUnorm2x16 = 57
    PackHalf2x16 = 58
    PackDouble2x32 = 59
    UnpackSnorm2x16 = 60
    UnpackUnorm2x16 = 61
    UnpackHalf2x16 = 62
    UnpackSnorm4x8 = 63
    UnpackUnorm4x8 = 64
    UnpackDouble2x32 = 65
    Length = 66
    Distance = 67
    Cross = 68
    Normalize = 69
    FaceForward = 70
    Reflect = 71
    Refract = 72
    FindILsb = 73
    FindSMsb = 74
    FindUMsb = 75
    InterpolateAtCentroid = 76
    InterpolateAtSample = 77
    InterpolateAtOffset = 78
    NMin = 79
    NMax = 80
    NClamp = 81


class BuiltIn:
    Position = 0
    PointSize = 1
    ClipDistance = 3
    PrimitiveId = 7
    InvocationId = 8
    Layer = 9
    TessLevelOuter = 11
    TessLevelInner = 12
    TessCoord = 13
    FragCoord = 15
    PointCoord = 16
    FrontFacing = 17
    SampleId = 18
    SampleMask = 20
    FragDepth = 22
    NumWorkgroups = 24
    WorkgroupId = 26
    LocalInvocationId = 27
    GlobalInvocationId = 28
    LocalInvocationIndex = 29
    SubgroupSize = 36
    SubgroupLocalInvocationId = 41
    VertexIndex = 42
    InstanceIndex = 43
    BaseVertex = 4424
    BaseInstance = 4425
    DrawIndex = 4426
    ViewIndex = 4440


class Capability:
    Shader = 1
    Geometry = 2
    Tessellation = 3
    Float16 = 9
    Float64 = 10
    TessellationPointSize = 23
    GeometryPointSize = 24
    SampledImageArrayDynamicIndexing = 29
    StorageImageArrayDynamicIndexing = 31
    ClipDistance = 32
    ImageCubeArray = 34
    SampleRateShading = 35
    Sampled1D = 43
    Image1D = 44
    SampledCubeArray = 45
    StorageImageExtendedFormats = 49
    ImageQuery = 50
    DerivativeControl = 51
    InterpolationFunction = 52
    StorageImageReadWithoutFormat = 55
    StorageImageWriteWithoutFormat = 56
    GroupNonUniform = 61
    GroupNonUniformVote = 62
    GroupNonUniformArithmetic = 63
    GroupNonUniformBallot = 64
    GroupNonUniformShuffle = 65
    ShaderLayer = 69
    DrawParameters = 4427
    StorageBuffer16BitAccess = 4433
    UniformAndStorageBuffer16BitAccess = 4434
    StoragePushConstant16 = 4435
    StorageInputOutput16 = 4436
    MultiView = 4439
    ShaderViewportIndexLayerEXT = 5254
    ShaderNonUniform = 5301
    RuntimeDescriptorArray = 5302
    SampledImageArrayNonUniformIndexing = 5307
    StorageImageArrayNonUniformIndexing = 5309


class Decoration:
    SpecId = 1
    Block = 2
    BufferBlock = 3
    ColMajor = 5
    ArrayStride = 6
    MatrixStride = 7
    BuiltIn = 11
    NoPerspective = 13
    Flat = 14
    Patch = 15
    Centroid = 16
    Sample = 17
    Invariant = 18
    Coherent = 23
    NonWritable = 24
    NonReadable = 25
    Location = 30
    Index = 32
    Binding = 33
    DescriptorSet = 34
    Offset = 35
    NonUniform = 5300


class Dim:
    Dim1D = 0
    Dim2D = 1
    Dim3D = 2
    Cube = 3


class ExecutionMode:
    Invocations = 0
    SpacingEqual = 1
    SpacingFractionalEven = 2
    SpacingFractionalOdd = 3
    VertexOrderCw = 4
    VertexOrderCcw = 5
    OriginUpperLeft = 7
    EarlyFragmentTests = 9
    DepthReplacing = 12
    DepthGreater = 14
    DepthLess = 15
    DepthUnchanged = 16
    LocalSize = 17
    InputPoints = 19
    InputLines = 20
    InputLinesAdjacency = 21
    Triangles = 22
    InputTrianglesAdjacency = 23
    Quads = 24
    Isolines = 25
    OutputVertices = 26
    OutputPoints = 27
    OutputLineStrip = 28
    OutputTriangleStrip = 29


class ExecutionModel:
    Vertex = 0
    TessellationControl = 1
    TessellationEvaluation = 2
    Geometry = 3
    Fragment = 4
    GLCompute = 5


class GroupOperation:
    Reduce = 0
    InclusiveScan = 1
    ExclusiveScan = 2


class ImageOperands:
    Bias = 0x0001
    Lod = 0x0002
    Grad = 0x0004
    ConstOffset = 0x0008
    Sample = 0x0040


class LoopControl:
    Unroll = 0x0001
    DontUnroll = 0x0002


class MemorySemantics:
    AcquireRelease = 0x0008
    UniformMemory = 0x0040
    WorkgroupMemory = 0x0100
    ImageMemory = 0x0800


class Scope:
    Device = 1
    Workgroup = 2
    Subgroup = 3


class StorageClass:
    UniformConstant = 0
    Input = 1
    Uniform = 2
    Output = 3
    Workgroup = 4
    Private = 6
    Function = 7
    PushConstant = 9
    StorageBuffer = 12
