# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./order.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./order." . format }
if (format eq "svg") { set terminal svg size 720,445 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,890 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,4.45in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Simple pendulum: error against the step, with observed orders" at screen 0.5,0.9616 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9124; set bmargin at screen 0.1933
set xlabel "dt (s)" noenhanced
unset logscale x; set xrange [0.000423573522:0.0118043261]; set logscale x
set xtics ("10^{-4}" 1e-4, "" 2e-4 1, "" 3e-4 1, "" 4e-4 1, "" 5e-4 1, "" 6e-4 1, "" 7e-4 1, "" 8e-4 1, "" 9e-4 1, "10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1)
set ylabel "final error (rad, rad/s)" noenhanced
unset logscale y; set yrange [5.86585403e-12:0.00724254349]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-11}" 1e-11, "10^{-10}" 1e-10, "10^{-9}" 1e-9, "10^{-8}" 1e-8, "10^{-7}" 1e-7, "10^{-6}" 1e-6, "10^{-5}" 1e-5, "10^{-4}" 1e-4, "10^{-3}" 1e-3)
set label "1" at graph 0.500,0.790 left offset 0.4,-0.4 font ",11" tc rgb "#666666" noenhanced
plot \
  data skip 1 every ::0::1 using 2:3 with lines lc rgb "#666666" lw 1 dt (7,4) notitle, \
  data skip 1 every ::2::5 using 2:3 with linespoints lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer: 1.00" at screen 0.3285,0.0551, \
  data skip 1 every ::6::9 using 2:3 with linespoints lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4: not asymptotic" at screen 0.5809,0.0551
unset label
unset multiplot
unset output
