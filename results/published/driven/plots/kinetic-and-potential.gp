# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./kinetic-and-potential.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./kinetic-and-potential." . format }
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
set label "Driven pendulum: kinetic and potential energy" at screen 0.5,0.9616 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9124; set bmargin at screen 0.1933
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:5.20833]
set xtics 5e-01
set ylabel "energy (J)" noenhanced
unset logscale y; set yrange [-1.97660434:1.04244111]
set ytics 5e-01
plot \
  data skip 1 every ::0::59 using 2:3 with lines lc rgb "#c2c2c2" lw 4 title "total" at screen 0.3581,0.0438, \
  data skip 1 every ::60::183 using 2:3 with lines lc rgb "#000000" lw 1.3 title "kinetic" at screen 0.4743,0.0438, \
  data skip 1 every ::184::306 using 2:3 with lines lc rgb "#000000" lw 1.3 dt (7,4) title "potential" at screen 0.6115,0.0438
unset label
unset multiplot
unset output
