# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./phase-portrait.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./phase-portrait." . format }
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
set label "Driven pendulum: phase portrait" at screen 0.5,0.9532 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.4903
set tmargin at screen 0.8932; set bmargin at screen 0.2356
set xlabel "theta (rad)" noenhanced
unset logscale x; set xrange [-1.1278452:1.0997692]
set xtics 5e-01
set ylabel "omega (rad/s)" noenhanced
unset logscale y; set yrange [-8.2517655:8.8223355]
set ytics 5e+00
plot \
  data skip 1 every ::0::191 using 2:3 with lines lc rgb "#c2c2c2" lw 4 title "reference" at screen 0.2272,0.0534, \
  data skip 1 every ::192::384 using 2:3 with lines lc rgb "#d55e00" lw 1.3 title "euler-cromer, dt = 0.01" at screen 0.3853,0.0534
unset label

set lmargin at screen 0.6014; set rmargin at screen 0.9750
set tmargin at screen 0.8932; set bmargin at screen 0.2356
set xlabel "theta (rad)" noenhanced
unset logscale x; set xrange [-1.1278452:1.0997692]
set xtics 5e-01
set ylabel "" noenhanced
unset logscale y; set yrange [-8.2517655:8.8223355]
set ytics 5e+00
plot \
  data skip 1 every ::385::576 using 2:3 with lines lc rgb "#c2c2c2" lw 4 notitle, \
  data skip 1 every ::577::768 using 2:3 with lines lc rgb "#0072b2" lw 1.3 title "rk4, dt = 0.01" at screen 0.6901,0.0534
unset label
unset multiplot
unset output
