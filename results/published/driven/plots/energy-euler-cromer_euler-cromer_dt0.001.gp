# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./energy-euler-cromer_euler-cromer_dt0.001.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./energy-euler-cromer_euler-cromer_dt0.001." . format }
if (format eq "svg") { set terminal svg size 720,416 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,832 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,4.16in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Driven pendulum: energy, euler-cromer, dt = 0.001" at screen 0.5,0.9589 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9062; set bmargin at screen 0.1370
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:80]
set xtics 1e+01
set ylabel "E (J)" noenhanced
unset logscale y; set yrange [-1.97532264:1.01552545]
set ytics 5e-01
plot \
  data skip 1 every ::0::266 using 2:3 with lines lc rgb "#d55e00" lw 1.3 notitle
unset label
unset multiplot
unset output
