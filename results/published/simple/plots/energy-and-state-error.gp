# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./energy-and-state-error.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./energy-and-state-error." . format }
if (format eq "svg") { set terminal svg size 720,365 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,730 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,3.65in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Simple pendulum: energy error and state error at dt = 0.005" at screen 0.5,0.9532 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.4750
set tmargin at screen 0.8932; set bmargin at screen 0.2356
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "|energy error| (J)" noenhanced
unset logscale y; set yrange [1.35976109e-09:0.180992992]; set logscale y
set ytics ("10^{-9}" 1e-9, "10^{-8}" 1e-8, "10^{-7}" 1e-7, "10^{-6}" 1e-6, "10^{-5}" 1e-5, "10^{-4}" 1e-4, "10^{-3}" 1e-3, "10^{-2}" 1e-2, "10^{-1}" 1e-1)
plot \
  data skip 1 every ::0::39 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer" at screen 0.4215,0.0534, \
  data skip 1 every ::40::79 using 2:3 with linespoints pointnumber 5 lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4" at screen 0.6110,0.0534
unset label

set lmargin at screen 0.6167; set rmargin at screen 0.9750
set tmargin at screen 0.8932; set bmargin at screen 0.2356
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "state error (rad, rad/s)" noenhanced
unset logscale y; set yrange [1.50708236e-09:0.0207365641]; set logscale y
set ytics ("10^{-9}" 1e-9, "10^{-8}" 1e-8, "10^{-7}" 1e-7, "10^{-6}" 1e-6, "10^{-5}" 1e-5, "10^{-4}" 1e-4, "10^{-3}" 1e-3, "10^{-2}" 1e-2)
plot \
  data skip 1 every ::80::119 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 notitle, \
  data skip 1 every ::120::159 using 2:3 with linespoints pointnumber 5 lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 notitle
unset label
unset multiplot
unset output
