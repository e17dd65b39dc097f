// RUN: --emit-irdl=func
// RUN: --emit-irdl=nothing
