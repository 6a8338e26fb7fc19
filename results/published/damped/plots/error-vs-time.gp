# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./error-vs-time.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./error-vs-time." . format }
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
set label "Damped pendulum: error against computing time" at screen 0.5,0.9631 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9159; set bmargin at screen 0.2263
set xlabel "wall-clock time (s)" noenhanced
unset logscale x; set xrange [0.000139259446:0.063115953]; set logscale x
set xtics ("10^{-4}" 1e-4, "" 2e-4 1, "" 3e-4 1, "" 4e-4 1, "" 5e-4 1, "" 6e-4 1, "" 7e-4 1, "" 8e-4 1, "" 9e-4 1, "10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1)
set ylabel "final error (rad, rad/s)" noenhanced
unset logscale y; set yrange [1.72555849e-11:3.45485117]; set logscale y
set ytics ("10^{-10}" 1e-10, "10^{-8}" 1e-8, "10^{-6}" 1e-6, "10^{-4}" 1e-4, "10^{-2}" 1e-2, "10^{0}" 1e0)
plot \
  data skip 1 every ::0::4 using 2:3 with lines lc rgb "#d4d4d4" lw 6 title "frontier" at screen 0.2070,0.0938, \
  data skip 1 every ::5::12 using 2:3 with lines lc rgb "#d55e00" lw 0.6 notitle, \
  data skip 1 every ::13::15 using 2:3 with linespoints lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer" at screen 0.2070,0.0528, \
  data skip 1 every ::16::23 using 2:3 with lines lc rgb "#0072b2" lw 0.6 notitle, \
  data skip 1 every ::24::26 using 2:3 with linespoints lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4" at screen 0.3966,0.0938, \
  data skip 1 every ::27::31 using 2:3 with lines lc rgb "#cc79a7" lw 0.6 notitle, \
  data skip 1 every ::32::33 using 2:3 with linespoints lc rgb "#cc79a7" lw 1.3 pt 7 ps 0.7 title "gsl-rk2" at screen 0.3966,0.0528, \
  data skip 1 every ::34::38 using 2:3 with lines lc rgb "#009e73" lw 0.6 notitle, \
  data skip 1 every ::39::40 using 2:3 with linespoints lc rgb "#009e73" lw 1.3 pt 2 ps 0.7 title "gsl-rk2imp" at screen 0.5861,0.0938, \
  data skip 1 every ::41::45 using 2:3 with lines lc rgb "#d55e00" lw 0.6 notitle, \
  data skip 1 every ::46::47 using 2:3 with linespoints lc rgb "#d55e00" lw 1.3 dt (7,4) pt 9 ps 0.7 title "gsl-rk4imp" at screen 0.5861,0.0528, \
  data skip 1 every ::48::52 using 2:3 with lines lc rgb "#332288" lw 0.6 notitle, \
  data skip 1 every ::53::54 using 2:3 with linespoints lc rgb "#332288" lw 1.3 pt 10 ps 0.7 title "gsl-rk1imp" at screen 0.7757,0.0938
unset label
unset multiplot
unset output
