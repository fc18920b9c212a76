# How the made-up class answers the `tour` quiz in `softmark demo`. A part that is not listed is worked
# rightly from that student's own earlier answers. The habits:
#   mistake NAME              makes that known mistake
#   fraction, comma, tuple    is right, and writes it that way
#   types TEXT                types just that
ada: {}
ben:  # one early slip, and follow-through credit after it
  q_update.a: mistake no_discount
  entropy_split.b: mistake unweighted
cleo:
  q_update.a: fraction
  q_update.b: comma
  conv_shape.a: tuple
  entropy_split.c: comma
dev:
  q_update.b: mistake swapped_weights
  conv_shape.a: mistake kept_channels
  entropy_split.a: mistake natural_log
  entropy_split.b: mistake natural_log
eli:
  q_update.a: mistake no_discount
  entropy_split.a: types 2-Jan  # what a spreadsheet makes of 1/2
  entropy_split.c: types
fay:  # zeros earn no follow-through
  entropy_split.a: types 0
  entropy_split.b: types 0
  entropy_split.c: types 0
