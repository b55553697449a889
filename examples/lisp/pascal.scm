; The odd numbers of Pascal's triangle.

(define (next-row left row)
  (if (null? row)
      (list left)
      (cons (+ left (car row)) (next-row (car row) (cdr row)))))

(define (marks row)
  (if (null? row)
      '()
      (cons (if (= (modulo (car row) 2) 1) 'A '_) (marks (cdr row)))))

(let rows ((n 0) (row '(1)))
  (if (< n 32)
      (begin (print (marks row))
             (rows (+ n 1) (next-row 0 row)))))
