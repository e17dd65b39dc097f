// A small dialect as an MLIR project has it. The manual takes it across.

include "mlir/IR/EnumAttr.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Wave_Dialect : Dialect {
  let name = "wave";
  let summary = "Sound signals";
  let cppNamespace = "::wave";
  let useDefaultTypePrinterParser = 1;
}

def Wave_Signal : TypeDef<Wave_Dialect, "Signal"> {
  let summary = "samples at a fixed rate";
  let mnemonic = "signal";
  let parameters = (ins "unsigned":$rate);
  let assemblyFormat = "`<` $rate `>`";
}

def Wave_Shape : I32EnumAttr<"Shape", "the form of one period", [
    I32EnumAttrCase<"Sine", 0, "sine">, I32EnumAttrCase<"Square", 1, "square">]> {
  let cppNamespace = "::wave";
}

class Wave_Op<string mnemonic, list<Trait> traits = []> : Op<Wave_Dialect, mnemonic, traits>;

def Wave_ToneOp : Wave_Op<"tone", [Pure]> {
  let summary = "a periodic signal";
  let arguments = (ins Wave_Shape:$shape, ConfinedAttr<I32Attr, [IntPositive]>:$hertz);
  let results = (outs Wave_Signal:$signal);
  let assemblyFormat = "$shape $hertz attr-dict `:` type($signal)";
  let hasVerifier = 1;
}

class Wave_EffectOp<string mnemonic> : Wave_Op<mnemonic, [Pure, SameOperandsAndResultType]> {
  let arguments = (ins Wave_Signal:$input);
  let results = (outs Wave_Signal:$output);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Wave_ReverseOp : Wave_EffectOp<"reverse"> { let summary = "the signal backwards"; }
def Wave_InvertOp : Wave_EffectOp<"invert"> { let summary = "the signal upside down"; }

def Wave_PlayOp : Wave_Op<"play"> {
  let summary = "sends a signal to the speakers";
  let arguments = (ins Wave_Signal:$signal, DefaultValuedAttr<I32Attr, "1">:$repeatCount);
  let hasCustomAssemblyFormat = 1;
}

def ReverseTwice : Pat<(Wave_ReverseOp (Wave_ReverseOp $x)), (replaceWithValue $x)>;
def InvertLast : Pat<(Wave_ReverseOp (Wave_InvertOp $x)), (Wave_InvertOp (Wave_ReverseOp $x))>;
