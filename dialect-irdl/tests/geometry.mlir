irdl.dialect @geo {
  irdl.type @point {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %scalar = irdl.any_of(%f32, %f64)
    irdl.parameters(scalar: %scalar)
  }
  irdl.attribute @unit {
    %name = irdl.base "#builtin.string"
    irdl.parameters(name: %name)
  }
  irdl.operation @distance {
    %scalar = irdl.any
    %point = irdl.parametric @geo::@point<%scalar>
    %unit = irdl.base @geo::@unit
    irdl.operands(from: %point, to: optional %point)
    irdl.results(length: %scalar)
    irdl.attributes {"unit" = %unit}
  }
  irdl.operation @join {
    %left = irdl.base "!builtin.integer"
    %right = irdl.base "!builtin.f32"
    irdl.operands(left: variadic %left, right: variadic %right)
  }
  irdl.operation @each {
    %index = irdl.is index
    %body = irdl.region(%index) with size 1
    irdl.regions(body: %body)
  }
}
