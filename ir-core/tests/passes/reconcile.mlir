// RUN: --reconcile-unrealized-casts

func.func @chains(%a: i1, %b: i8) -> (i1, i32, i8, i1, i8) {
  %0 = builtin.unrealized_conversion_cast %a : i1 to i16
  %needed = builtin.unrealized_conversion_cast %0 : i16 to i32
  %back = builtin.unrealized_conversion_cast %needed : i32 to i1
  %pair = builtin.unrealized_conversion_cast %a, %b : i1, i8 to f32
  %parts:2 = builtin.unrealized_conversion_cast %pair : f32 to i1, i8
  %split:2 = builtin.unrealized_conversion_cast %b : i8 to i2, i2
  %swapped = builtin.unrealized_conversion_cast %split#1, %split#0 : i2, i2 to i8
  return %back, %needed, %swapped, %parts#0, %parts#1 : i1, i32, i8, i1, i8
}

%x = builtin.unrealized_conversion_cast %y : i1 to i2
%y = builtin.unrealized_conversion_cast %x : i2 to i1
