/* Groups functions by the stage that runs them. The kernel maps code in large pieces, so a run that
   finds its functions spread over the whole file pays for nearly all of it in resident memory.
   A function that no pattern matches stays in `.text`, with the parser, verifier and printer. */
SECTIONS {
  .text.rare : { *(.text.*dialect_irdl* .text.*dialect_vector* .text.*ir_test* .text.*regex_lite*
                   .text.*gimli* .text.*demangle* .text.*clap_builder*output*) }
  .text.bytecode : { *(.text.*bytecode*) }
  .text.lowering : { *(.text.*ir_lower* .text.*dialect_llvm* .text.*conversion*) }
  .text.evaluation : { *(.text.*eval* .text.*execute*) }
  .text.bufferization : { *(.text.*bufferiz*) }
  .text.rewriting : { *(.text.*rewrite* .text.*canonicalize* .text.*transforms* .text.*analysis*
                        .text.*def..Pass* .text.*slice4sort*) }
} INSERT AFTER .text;
