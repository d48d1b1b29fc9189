--- Dia prepares a clip as DAC does, whose codes it generates.
return (require "tensa.internal.preprocess.recipes.dac")
