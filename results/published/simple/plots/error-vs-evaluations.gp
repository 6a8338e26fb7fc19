# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./error-vs-evaluations.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./error-vs-evaluations." . format }
if (format eq "svg") { set terminal svg size 720,464 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,928 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,4.64in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Simple pendulum: error against evaluations" at screen 0.5,0.9631 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9159; set bmargin at screen 0.2263
set xlabel "evaluations of the right-hand side" noenhanced
unset logscale x; set xrange [3561.13177:816818.974]; set logscale x
set xtics ("10^{3}" 1e3, "" 2e3 1, "" 3e3 1, "" 4e3 1, "" 5e3 1, "" 6e3 1, "" 7e3 1, "" 8e3 1, "" 9e3 1, "10^{4}" 1e4, "" 2e4 1, "" 3e4 1, "" 4e4 1, "" 5e4 1, "" 6e4 1, "" 7e4 1, "" 8e4 1, "" 9e4 1, "10^{5}" 1e5, "" 2e5 1, "" 3e5 1, "" 4e5 1, "" 5e5 1, "" 6e5 1, "" 7e5 1, "" 8e5 1, "" 9e5 1)
set ylabel "final error (rad, rad/s)" noenhanced
unset logscale y; set yrange [5.29134685e-12:0.105628633]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-11}" 1e-11, "10^{-10}" 1e-10, "10^{-9}" 1e-9, "10^{-8}" 1e-8, "10^{-7}" 1e-7, "10^{-6}" 1e-6, "10^{-5}" 1e-5, "10^{-4}" 1e-4, "10^{-3}" 1e-3, "10^{-2}" 1e-2, "10^{-1}" 1e-1)
plot \
  data skip 1 every ::0::5 using 2:3 with lines lc rgb "#d4d4d4" lw 6 title "frontier" at screen 0.2070,0.0938, \
  data skip 1 every ::6::9 using 2:3 with linespoints lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer" at screen 0.2070,0.0528, \
  data skip 1 every ::10::13 using 2:3 with linespoints lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4" at screen 0.3966,0.0938, \
  data skip 1 every ::14::16 using 2:3 with linespoints lc rgb "#56b4e9" lw 1.3 pt 4 ps 0.7 title "gsl-rk4" at screen 0.3966,0.0528, \
  data skip 1 every ::17::19 using 2:3 with linespoints lc rgb "#0072b2" lw 1.3 dt (7,4) pt 6 ps 0.7 title "gsl-rkf45" at screen 0.5861,0.0938, \
  data skip 1 every ::20::22 using 2:3 with linespoints lc rgb "#e69f00" lw 1.3 pt 8 ps 0.7 title "gsl-rkck" at screen 0.5861,0.0528, \
  data skip 1 every ::23::25 using 2:3 with linespoints lc rgb "#882255" lw 1.3 pt 12 ps 0.7 title "gsl-rk8pd" at screen 0.7757,0.0938
unset label
unset multiplot
unset output
