// One of each feature of ODS, and names and texts that Rust does not like.

include "mlir/IR/BuiltinTypes.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/PatternBase.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Kinds_Dialect : Dialect {
  let name = "kinds";
  let cppNamespace = "::acme::kinds";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

// What another project would declare.
def Other_Dialect : Dialect { let name = "arith"; let cppNamespace = "::other"; }
def Other_Wrap : I32BitEnum<"Wrap", "", [I32BitEnumCaseNone<"none">, I32BitEnumCaseBit<"nsw", 0>]> {
  let cppNamespace = "::other";
}
def Other_WrapAttr : EnumAttr<Other_Dialect, Other_Wrap, "overflow"> { let assemblyFormat = "`<` $value `>`"; }

// Enums.

let cppNamespace = "::acme::kinds" in {
  def Kinds_Side : I32Enum<"Side", "where to turn", [
      I32EnumCase<"LEFT", 0, "left">, I32EnumCase<"Self", 1, "a \"b\"\n```">, I32EnumCase<"Back", -1>]>;
  def Kinds_Access : I32BitEnumAttr<"Access", "what is allowed", [
      I32BitEnumAttrCaseNone<"none">, I32BitEnumAttrCaseBit<"load", 0>, I32BitEnumAttrCaseBit<"store", 4>]>;
}
def Kinds_SideAttr : EnumAttr<Kinds_Dialect, Kinds_Side, "side">;

// Interfaces.

let cppNamespace = "::acme::kinds" in {
  def Kinds_Sized : TypeInterface<"Sized"> {
    let methods = [InterfaceMethod<"how many bits it takes", "unsigned", "getBits">];
  }
  def Kinds_Cheap : OpInterface<"Cheap">;
  def Kinds_Costly : OpInterface<"Costly", [Kinds_Cheap]> {
    let methods = [
      InterfaceMethod<"", "::llvm::SmallVector<::mlir::Value>", "match", (ins "::mlir::Type":$type)>,
      InterfaceMethod<"", "Plan *", "getPlan">,
    ];
  }
}

// Types and attributes.

class Kinds_Type<string name, string keyword, list<Trait> traits = []> : TypeDef<Kinds_Dialect, name, traits> {
  let mnemonic = keyword;
}

def Kinds_Token : Kinds_Type<"Token", "token">;

def Kinds_Box : Kinds_Type<"Box", "box", [Kinds_Sized]> {
  let parameters = (ins "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $valueType `>`";
}

// C++ gives it a shape and an element.
def Kinds_Tile : Kinds_Type<"Tile", "tile", [ShapedTypeInterface]> {
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

// Its C++ name is that of one of MLIR's types.
def Kinds_Function : Kinds_Type<"Function", "fn"> {
  let parameters = (ins ArrayRefParameter<"::mlir::Type">:$inputs);
  let hasCustomAssemblyFormat = 1;
}

def Kinds_Layout : AttrDef<Kinds_Dialect, "Layout"> {
  let mnemonic = "layout";
  let parameters = (ins
    "::mlir::DenseI32ArrayAttr":$order,
    DefaultValuedParameter<"int", "-2">:$laneCount,
    DefaultValuedParameter<"Side", "Side::LEFT">:$side,
    OptionalParameter<"::mlir::StringAttr">:$type,
    DefaultValuedParameter<"unsigned", "kUsualBanks">:$banks);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Kinds_Sides : ArrayOfAttr<Kinds_Dialect, "Sides", "sides", "Side">;

def Kinds_Wide : AttrDef<Kinds_Dialect, "Wide"> {
  let mnemonic = "wide";
  let parameters = (ins APIntParameter<"">:$value, AttributeSelfTypeParameter<"">:$type);
  let assemblyFormat = "`<` $value `>`";
}

// Constraints.

def Kinds_Small : AnyTypeOf<[I<4>, SI8, UI16, F8E5M2, Complex<F32>], "a small number">;
def Kinds_Handle : Type<CPred<"::llvm::isa<::acme::kinds::HandleType>($_self)">, "a handle">;
def Kinds_Odd : Type<And<[AnyInteger.predicate, Neg<CPred<"hasEvenWidth($_self)">>]>, "an odd integer">;

// Ops.

class Kinds_Op<string mnemonic, list<Trait> traits = []> : Op<Kinds_Dialect, mnemonic, traits>;

def Kinds_TypesOp : Kinds_Op<"types"> {
  let summary = "takes [Vec<T>] of <b>types</b>, see https://example.com */";
  let description = [{
    Text that must stay text:

    ```rust
    panic!("this is no test");
    ```

        panic!("nor is this");

    > ```
    > panic!("or this");
    - A `span`, [a link] and a lone ` tick.
  }];
  let arguments = (ins Kinds_Small:$in, VectorOfLengthAndType<[4], [F32]>:$self, Kinds_Odd:$build,
                       Kinds_Handle:$fooBar, FunctionType:$set_gen, Kinds_Function:$gen);
}

def Kinds_AttrsOp : Kinds_Op<"attrs"> {
  let arguments = (ins
    SI32Attr:$signed, DenseI16ArrayAttr:$shorts, Kinds_Access:$access, Kinds_SideAttr:$side,
    DefaultValuedAttr<Other_WrapAttr, "::other::Wrap::none">:$wrap,
    OptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<2>, IntMaxValue<5>]>>:$level,
    OptionalAttr<ConfinedAttr<StrArrayAttr, [ArrayMinCount<1>]>>:$names,
    DefaultValuedStrAttr<StrAttr, "\\\"); panic!(\\\"">:$label,
    DefaultValuedAttr<F32Attr, "0.5f">:$scale,
    DefaultValuedAttr<I32Attr, "computeIt()">:$computed,
    DefaultValuedProp<I64Prop, "7">:$seed);
  let assemblyFormat = [{
    $signed $shorts $access $side (`wrap` `` $wrap^)? (`seed` $seed^)?
    attr-dict
  }];
}

def Kinds_PackOp : Kinds_Op<"pack", [Pure, Kinds_Cheap,
    TypesMatchWith<"", "value", "box", "BoxType::get($_self.getContext(), $_self)">]> {
  let arguments = (ins AnyType:$value);
  let results = (outs Kinds_Box:$box, Kinds_Token);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def Kinds_UnpackOp : Kinds_Op<"unpack", [DeclareOpInterfaceMethods<Kinds_Costly>,
    TypesMatchWith<"", "box", "value", "::llvm::cast<BoxType>($_self).getValueType()">]> {
  let arguments = (ins Arg<Kinds_Box, "what is opened", [MemRead]>:$box);
  let results = (outs AnyType:$value);
  let assemblyFormat = "$box attr-dict `:` type($box)";
}

def Kinds_FillOp : Kinds_Op<"fill"> {
  let arguments = (ins Arg<Kinds_Box, "", [MemWrite]>:$box, Arg<AnyMemRef, "", [MemRead]>:$source);
  let results = (outs I1:$done);
}

def Kinds_CopyOp : Kinds_Op<"copy", [AllShapesMatch<["from", "to"]>]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$from, Arg<AnyMemRef, "", [MemWrite]>:$to);
  let assemblyFormat = "$from `,` $to attr-dict `:` type(operands)";
}

def Kinds_GuessOp : Kinds_Op<"guess", [TypesMatchWith<"as C++ says", "input", "output", "flagsFor($_self)">]> {
  let arguments = (ins AnyType:$input);
  let results = (outs AnyType:$output);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Kinds_Pair : FixedVectorOfLengthAndType<[2], [F16]>,
                 BuildableType<"::mlir::VectorType::get({2}, $_builder.getF16Type())"> {
  let summary = "two halves";
}

def Kinds_PairOp : Kinds_Op<"pair"> {
  let results = (outs Kinds_Pair:$pair);
  let assemblyFormat = "attr-dict";
}

def Kinds_FloatTile : ShapedContainerType<[F32], Kinds_Tile.predicate, "tile"> {
  let summary = "a tile of floats";
}

def Kinds_LoadOp : Kinds_Op<"load", [AllElementTypesMatch<["tile", "row"]>]> {
  let arguments = (ins Kinds_FloatTile:$tile);
  let results = (outs AnyVectorOfAnyRank:$row);
}

def Kinds_ListsOp : Kinds_Op<"lists", [AttrSizedOperandSegments]> {
  let arguments = (ins VariadicOfVariadic<Index, "sizes">:$groups, DenseI32ArrayAttr:$sizes,
                       Variadic<Index>:$offsets, DenseI64ArrayAttr:$constOffsets);
  let assemblyFormat = "$groups `at` custom<DynamicIndexList>($offsets, $constOffsets) attr-dict";
}

def Kinds_ModuleOp : Kinds_Op<"module", [Symbol, IsolatedFromAbove, NativeOpTrait<"Tidy">,
    SingleBlockImplicitTerminator<"EndOp">]> {
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$sym_name $body attr-dict";
}

def Kinds_NetOp : Kinds_Op<"net", [RegionKindInterface, NoTerminator]> {
  let regions = (region SizedRegion<1>:$wires);
  let assemblyFormat = "$wires attr-dict";
  let extraClassDeclaration = [{
    static ::mlir::RegionKind getRegionKind(unsigned) { return ::mlir::RegionKind::Graph; }
  }];
}

def Kinds_EndOp : Kinds_Op<"end", [Terminator, HasParent<"ModuleOp">]> { let assemblyFormat = "attr-dict"; }

class Kinds_BinaryOp<string mnemonic, Type type, list<Trait> traits = []>
    : Kinds_Op<mnemonic, traits # [Pure, SameOperandsAndResultType]> {
  let arguments = (ins type:$lhs, type:$rhs);
  let results = (outs type:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}

def Kinds_AndOp : Kinds_BinaryOp<"and", AnySignlessInteger, [Commutative]>;
def Kinds_MaxOp : Kinds_BinaryOp<"max", AnyFloat>;

def Kinds_AbsOp : Kinds_Op<"abs", [SameOperandsAndResultType]> {
  let arguments = (ins AnyTensor:$input);
  let results = (outs AnyTensor:$output);
  let assemblyFormat = "$input attr-dict `:` functional-type(operands, results)";
}

def Kinds_TurnOp : Kinds_Op<"turn", [Pure]> {
  let arguments = (ins AnyType:$input, Kinds_SideAttr:$side, DefaultValuedAttr<I32Attr, "1">:$times);
  let results = (outs AnyType:$output);
  let assemblyFormat = "$input $side $times attr-dict `:` functional-type(operands, results)";
}

// Patterns.

def SameType : Constraint<CPred<"$0.getType() == $1.getType()">>;
def NoTurn : Pat<(Kinds_TurnOp:$turned $x, $_, ConstantAttr<I32Attr, "0">), (replaceWithValue $x),
                 [(SameType $turned, $x), (Constraint<CPred<"$0.getType().isInteger(8)">> $x)]>;
def TurnOnce : Pat<(Kinds_TurnOp (Kinds_TurnOp I64:$x, $_, $_), $_, $times),
                   (Kinds_TurnOp (Kinds_AndOp $x, $x), ConstantEnumCase<Kinds_SideAttr, "Back">, $times),
                   [], [], (addBenefit 3)>;
def : Pat<(Kinds_AndOp (either (Kinds_AndOp:$inner $x, $_), $x)), (replaceWithValue $inner)>;
def Native : Pat<(Kinds_MaxOp $x, $y), (NativeCodeCall<"larger($0, $1)"> $x, $y)>;
def Guarded : Pat<(Kinds_MaxOp $x, $y), (replaceWithValue $x), [(Constraint<CPred<"isLarger($0, $1)">> $x, $y)]>;
