func.func @both(%data: tensor<64xf32>) -> tensor<64xf32> {
  %sorted = dev.launch "sort" on %data : tensor<64xf32>
  dev.show %sorted : tensor<64xf32>
  %summed = dev.launch "prefix_sum" on %data : tensor<64xf32>
  %again = dev.launch "sort" on %summed : tensor<64xf32>
  return %again : tensor<64xf32>
}
