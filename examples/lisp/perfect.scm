; Perfect numbers and amicable pairs. The language has no loops: the JIT finds them in tail calls.

(define (divisor-sum n)
  (let try ((d 2) (sum 1))
    (cond ((> (* d d) n) sum)
          ((= (* d d) n) (+ sum d))
          ((= (modulo n d) 0) (try (+ d 1) (+ sum (+ d (floor-quotient n d)))))
          (else (try (+ d 1) sum)))))

(let search ((n 2))
  (if (< n 70000)
      (let ((partner (divisor-sum n)))
        (cond ((= partner n) (print n 'is 'perfect))
              ((and (> partner n) (= (divisor-sum partner) n)) (print n 'and partner 'are 'amicable))
              (else #f))
        (search (+ n 1)))))
