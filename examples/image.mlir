!image = tensor<480x640xf32>

func.func private @soften(%image: !image) -> !image {
  %canvas = img.blank 0.0 : !image
  %blurred = img.blur %image into %canvas : !image, !image
  // In place: nothing reads %blurred later.
  %dimmed = img.scale %blurred by 0.9 into %blurred : !image, !image
  return %dimmed : !image
}

func.func @develop(%photo: !image) -> (!image, f32) {
  %soft = call @soften(%photo) : (!image) -> !image
  // On a copy: the mean below needs %soft without its frame.
  %framed = img.frame %soft with 1.0 : !image
  %mean = img.mean %soft : !image
  return %framed, %mean : !image, f32
}
