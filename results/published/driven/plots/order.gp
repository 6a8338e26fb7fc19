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
set label "Driven pendulum: error against the step, with observed orders" at screen 0.5,0.9616 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9124; set bmargin at screen 0.1933
set xlabel "dt (s)" noenhanced
unset logscale x; set xrange [0.00087096359:0.0114815362]; set logscale x
set xtics ("10^{-4}" 1e-4, "" 2e-4 1, "" 3e-4 1, "" 4e-4 1, "" 5e-4 1, "" 6e-4 1, "" 7e-4 1, "" 8e-4 1, "" 9e-4 1, "10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1)
set ylabel "final error (rad, rad/s)" noenhanced
unset logscale y; set yrange [0.01:1]; set logscale y
set ytics ("10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1, "10^{0}" 1e0, "" 2e0 1, "" 3e0 1, "" 4e0 1, "" 5e0 1, "" 6e0 1, "" 7e0 1, "" 8e0 1, "" 9e0 1)
plot \
  data skip 1 every ::0::2 using 2:3 with linespoints lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer: not asymptotic" at screen 0.4076,0.0551
unset label
unset multiplot
unset output
