# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./energy-error.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./energy-error." . format }
if (format eq "svg") { set terminal svg size 720,815 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,1630 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,8.15in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Damped pendulum: size of the energy error" at screen 0.5,0.9790 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.4903
set tmargin at screen 0.9227; set bmargin at screen 0.6282
set label "classic methods, dt = 0.01" at graph 0.5,1.0542 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "|energy error| (J)" noenhanced
unset logscale y; set yrange [1.48958678e-12:11.9619809]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-10}" 1e-10, "10^{-8}" 1e-8, "10^{-6}" 1e-6, "10^{-4}" 1e-4, "10^{-2}" 1e-2, "10^{0}" 1e0)
plot \
  data skip 1 every ::0::39 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer" at screen 0.2013,0.5528, \
  data skip 1 every ::40::79 using 2:3 with linespoints pointnumber 5 lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4" at screen 0.3909,0.5528
unset label

set lmargin at screen 0.6014; set rmargin at screen 0.9750
set tmargin at screen 0.9227; set bmargin at screen 0.6282
set label "gsl methods, tolerance 0.001" at graph 0.5,1.0542 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "" noenhanced
unset logscale y; set yrange [1.48958678e-12:11.9619809]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-10}" 1e-10, "10^{-8}" 1e-8, "10^{-6}" 1e-6, "10^{-4}" 1e-4, "10^{-2}" 1e-2, "10^{0}" 1e0)
plot \
  data skip 1 every ::80::119 using 2:3 with linespoints pointnumber 5 lc rgb "#cc79a7" lw 1.3 pt 7 ps 0.7 title "gsl-rk2" at screen 0.6599,0.5528, \
  data skip 1 every ::120::159 using 2:3 with linespoints pointnumber 5 lc rgb "#009e73" lw 1.3 pt 2 ps 0.7 title "gsl-rk2imp" at screen 0.6599,0.5294, \
  data skip 1 every ::160::199 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 9 ps 0.7 title "gsl-rk4imp" at screen 0.8285,0.5528, \
  data skip 1 every ::200::239 using 2:3 with linespoints pointnumber 5 lc rgb "#332288" lw 1.3 pt 10 ps 0.7 title "gsl-rk1imp" at screen 0.8285,0.5294
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.4903
set tmargin at screen 0.4699; set bmargin at screen 0.1755
set label "classic methods, dt = 0.001" at graph 0.5,1.0542 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "|energy error| (J)" noenhanced
unset logscale y; set yrange [1.48958678e-12:11.9619809]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-10}" 1e-10, "10^{-8}" 1e-8, "10^{-6}" 1e-6, "10^{-4}" 1e-4, "10^{-2}" 1e-2, "10^{0}" 1e0)
plot \
  data skip 1 every ::240::279 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 5 ps 0.7 title "euler-cromer" at screen 0.2013,0.1000, \
  data skip 1 every ::280::319 using 2:3 with linespoints pointnumber 5 lc rgb "#0072b2" lw 1.3 pt 7 ps 0.7 title "rk4" at screen 0.3909,0.1000
unset label

set lmargin at screen 0.6014; set rmargin at screen 0.9750
set tmargin at screen 0.4699; set bmargin at screen 0.1755
set label "gsl methods" at graph 0.5,1.0542 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 2e+01
set ylabel "" noenhanced
unset logscale y; set yrange [1.48958678e-12:11.9619809]; set logscale y
set ytics ("10^{-12}" 1e-12, "10^{-10}" 1e-10, "10^{-8}" 1e-8, "10^{-6}" 1e-6, "10^{-4}" 1e-4, "10^{-2}" 1e-2, "10^{0}" 1e0)
plot \
  data skip 1 every ::320::359 using 2:3 with linespoints pointnumber 5 lc rgb "#cc79a7" lw 1.3 pt 7 ps 0.7 title "gsl-rk2, tolerance 1e-06" at screen 0.6499,0.1000, \
  data skip 1 every ::360::399 using 2:3 with linespoints pointnumber 5 lc rgb "#009e73" lw 1.3 pt 2 ps 0.7 title "gsl-rk2imp, tolerance 1e-06" at screen 0.6499,0.0767, \
  data skip 1 every ::400::439 using 2:3 with linespoints pointnumber 5 lc rgb "#d55e00" lw 1.3 pt 9 ps 0.7 title "gsl-rk4imp, tolerance 1e-06" at screen 0.6499,0.0534, \
  data skip 1 every ::440::479 using 2:3 with linespoints pointnumber 5 lc rgb "#332288" lw 1.3 pt 10 ps 0.7 title "gsl-rk1imp, tolerance 0.0001" at screen 0.6499,0.0301
unset label
unset multiplot
unset output
